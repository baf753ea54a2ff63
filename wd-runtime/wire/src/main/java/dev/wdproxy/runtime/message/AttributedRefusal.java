package dev.wdproxy.runtime.message;

import dev.wdproxy.spi.CallRefusedException;

/** A refusal whose maker is settled, so that no plugin that it passes on its way out is blamed. */
public final class AttributedRefusal extends CallRefusedException {
    /** The runtime's own. */
    public AttributedRefusal(CallRefusedException reason) {
        super(String.valueOf(reason.getMessage()));
        initCause(reason);
    }

    public AttributedRefusal(String plugin, CallRefusedException reason) {
        super(plugin + ": " + reason.getMessage());
        initCause(reason);
    }
}
