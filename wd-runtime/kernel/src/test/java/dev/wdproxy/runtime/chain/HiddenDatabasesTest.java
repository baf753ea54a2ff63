package dev.wdproxy.runtime.chain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.naming.Visibility;
import dev.wdproxy.testkit.fake.FakeMetastore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HiddenDatabasesTest {
    @RegisterExtension
    final KernelExtension proxy = new KernelExtension().plugins(new Hider());

    static final class Hider implements Plugin {
        @Override
        public void configure(PluginContext context) {
            context.intercept(
                    Stage.GUARD,
                    (call, chain) -> Visibility.proceed(
                            call, chain, target -> !target.database().equals("payroll")));
        }
    }

    @Test
    void aGuardHidesADatabaseFromTheMiddleOfAList() throws Exception {
        proxy.primary("a", FakeMetastore.builder().database("payroll").database("sales"));

        assertThat(proxy.client().get_all_databases()).containsExactly("default", "sales");
    }
}
