package io.hintio.cli;

import static io.hintio.cli.ErrorReport.printable;

import io.hintio.HintIO;
import io.hintio.core.DeviceReport;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Shows and checks the device maps. */
@Command(
        name = "devices",
        description = {
            "Print this host's devices and partners, and check both map files.",
            "The files are named by HINTIO_LOCAL_DEVICES and HINTIO_REMOTE_DEVICES. Set HINTIO_HOSTNAME or"
                    + " HINTIO_CORE to see what another host or core gets."
        })
final class DevicesCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it
    private CommandSpec spec;

    @Override
    public Integer call() {
        DeviceReport report;
        try (HintIO io = HintIO.create()) {
            report = io.blocking().devices();
        }
        CommandLine command = spec.commandLine();
        if (!report.devices().isEmpty()) {
            print(report, command.getOut());
        }
        report.problems().forEach(problem -> command.getErr().println("hintio: " + problem));
        return report.problems().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private static void print(DeviceReport report, PrintWriter out) {
        out.println("host: " + printable(report.host()));
        out.println("core: " + report.core() + " (" + report.coreOrigin() + ")");
        report.devices().stream()
                .filter(DeviceReport.Entry::chosen)
                .forEach(entry ->
                        out.println("device: " + printable(entry.directory().toString())));
        out.println();
        Columns table = new Columns("CORES", "DEVICE", "PARTNERS", "RECORD");
        for (DeviceReport.Entry entry : report.devices()) {
            table.add(
                    entry.cores(),
                    printable(entry.directory().toString()),
                    entry.partners().isEmpty() ? "-" : printable(String.join(" ", entry.partners())),
                    printable(entry.where()));
        }
        table.print(out);
    }
}
