package io.hintio.internal.file;

/** Lets the library reach what lies behind a {@code ParallelFile} without a public method for it. */
public abstract class FileHandle {
    private final OpenFile file;
    private final StreamCursor cursor;

    protected FileHandle(OpenFile file, StreamCursor cursor) {
        this.file = file;
        this.cursor = cursor;
    }

    /**
     * Gives the file and the cursor of a handle. These methods are in a class of their own, because the public subclass
     * would otherwise inherit them into its API.
     */
    public static final class Parts {
        private Parts() {}

        public static OpenFile file(FileHandle handle) {
            return handle.file;
        }

        public static StreamCursor cursor(FileHandle handle) {
            return handle.cursor;
        }
    }
}
