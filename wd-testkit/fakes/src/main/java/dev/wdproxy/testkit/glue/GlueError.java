package dev.wdproxy.testkit.glue;

/** An error that the fake sends. */
final class GlueError extends RuntimeException {
    final int status;
    final String code;

    GlueError(int status, String code, String message) {
        super(message);
        this.status = status;
        this.code = code;
    }

    static GlueError invalid(String message) {
        return new GlueError(400, "InvalidInputException", message);
    }
}
