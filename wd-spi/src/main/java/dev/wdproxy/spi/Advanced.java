package dev.wdproxy.spi;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a part of the SPI that only one kind of plugin needs. If you are writing another kind, such as a guard or an
 * observer, you can skip it. It is as stable as the rest of the SPI.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface Advanced {
    /** The kinds of plugin that need it. */
    Audience[] value();

    /** A kind of plugin that works closer to the protocol than most. */
    enum Audience {
        /** The plugin that picks a metastore for each call and merges the replies, as {@code database-resolver} does. */
        ROUTER,
        /**
         * A plugin that rewrites calls into a form that a particular server supports, as {@code hive-compat} and {@code
         * partition-pushdown} do.
         */
        TRANSLATOR
    }
}
