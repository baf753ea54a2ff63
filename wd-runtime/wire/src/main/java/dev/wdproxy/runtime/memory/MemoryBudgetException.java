package dev.wdproxy.runtime.memory;

import dev.wdproxy.spi.ProxyException;

/** The budget has no room for a call. */
public final class MemoryBudgetException extends ProxyException {
    MemoryBudgetException(String reason) {
        super(reason);
    }

    /** Carries the refusal out of an SPI method that declares no exception. The chain unwraps it. */
    public static final class Unchecked extends RuntimeException {
        private final MemoryBudgetException refusal;

        public Unchecked(MemoryBudgetException refusal) {
            super(refusal);
            this.refusal = refusal;
        }

        public MemoryBudgetException refusal() {
            return refusal;
        }
    }
}
