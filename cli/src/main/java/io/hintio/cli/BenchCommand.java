package io.hintio.cli;

import picocli.CommandLine.Command;

/** The parent of the benchmarks. */
@Command(
        name = "bench",
        description = "Measure the library on your own storage.",
        synopsisSubcommandLabel = "BENCHMARK",
        subcommands = {RandomBenchCommand.class, InterleavedBenchCommand.class, GridBenchCommand.class})
final class BenchCommand {}
