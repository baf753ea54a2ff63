package dev.wdproxy.runtime.message;

import dev.wdproxy.spi.CallRefusedException;

/** A refusal whose source is already known, so that the plugins that it passes on its way out are not blamed. */
public final class AttributedRefusal extends CallRefusedException {
    /** A refusal by the runtime itself. */
    public AttributedRefusal(CallRefusedException reason) {
        super(String.valueOf(reason.getMessage()));
        initCause(reason);
    }

    public AttributedRefusal(String plugin, CallRefusedException reason) {
        super(plugin + ": " + reason.getMessage());
        initCause(reason);
    }
}
