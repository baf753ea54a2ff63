package dev.wdproxy.runtime.config;

/** A TCP port to listen on; 0 picks a free one. */
public record Port(int number) {
    public static Port parse(String text) {
        if (!text.matches("\\d{1,5}") || Integer.parseInt(text) > 65_535) {
            throw Scalars.expected("a port from 0 to 65535", text);
        }
        return new Port(Integer.parseInt(text));
    }
}
