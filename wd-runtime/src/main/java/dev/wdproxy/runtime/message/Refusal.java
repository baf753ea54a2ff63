package dev.wdproxy.runtime.message;

import dev.wdproxy.spi.CallRefusedException;

/** A refusal whose maker is settled, so that no plugin that it passes on its way out is blamed. */
public final class Refusal extends CallRefusedException {
    /** The runtime's own. */
    public Refusal(CallRefusedException reason) {
        super(String.valueOf(reason.getMessage()));
        initCause(reason);
    }

    public Refusal(String plugin, CallRefusedException reason) {
        super(plugin + ": " + reason.getMessage());
        initCause(reason);
    }
}
