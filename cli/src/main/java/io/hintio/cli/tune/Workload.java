package io.hintio.cli.tune;

/** What a trial does with its scratch files. */
enum Workload {
    WRITE("a streamed write and sync"),
    READ("a streamed read"),
    MIXED("a write, a read and 4 KiB random reads"),
    SMALL_FILES("creating, listing and deleting files of 4 KiB"),
    REOPEN("opening the same files again and again to read 4 KiB");

    final String description;

    Workload(String description) {
        this.description = description;
    }
}
