package io.hintio.cli.tune;

/** What a trial does with its scratch file. */
enum Workload {
    WRITE("a streamed write and sync"),
    READ("a streamed read, not cached"),
    MIXED("a write, a read and 4 KiB random reads");

    final String description;

    Workload(String description) {
        this.description = description;
    }
}
