package dev.wdproxy.runtime.message;

import dev.wdproxy.spi.CallRefusedException;

/** A refusal that says which plugin made it. */
public final class Refusal extends CallRefusedException {
    public Refusal(String plugin, CallRefusedException reason) {
        super(plugin + ": " + reason.getMessage());
    }
}
