package dev.wdproxy.plugin.resolver;

import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.HivePattern;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** A mode of resolution: the one owner of each name that clients use. It throws where it cannot tell. */
interface Ownership {
    /** Null if nobody's; that takes a federation without a primary. */
    @Nullable
    Member ownerOf(String catalog, String clientName) throws TException;

    /** Whether a member could own any name that matches. */
    boolean mayOwnMatch(Member member, HivePattern pattern);

    /**
     * For judging the names that members report.
     *
     * @param exact whether it must reflect the metastores as they are now, as a listing should
     */
    Rivals rivals(String catalog, boolean exact);

    /** Is told that a database has been created or dropped through wd. */
    default void changed(Member member, Target ownName, boolean exists) {}

    /** Who else lays claim to names. */
    @FunctionalInterface
    interface Rivals {
        /** The member that owns a name although this one has a database by it; null if this one owns it. */
        @Nullable
        Member outranking(Member holder, String clientName) throws TException;
    }
}
