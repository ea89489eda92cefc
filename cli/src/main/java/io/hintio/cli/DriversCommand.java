package io.hintio.cli;

import static io.hintio.cli.Columns.word;
import static java.util.Objects.requireNonNull;

import io.hintio.HintIO;
import io.hintio.core.ComponentInfo;
import io.hintio.core.ComponentInfo.Kind;
import io.hintio.core.ComponentInfo.Resource;
import io.hintio.core.ComponentInfo.State;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code hintio drivers}. */
@Command(name = "drivers", description = "List the drivers and file systems, best first, and why any cannot serve.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class DriversCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        try (HintIO io = HintIO.create()) {
            List<ComponentInfo> all = requireNonNull(io.components().block());
            List<ComponentInfo> drivers =
                    all.stream().filter(it -> it.kind() == Kind.DRIVER).toList();
            List<ComponentInfo> fileSystems =
                    all.stream().filter(it -> it.kind() == Kind.FILE_SYSTEM).toList();
            if (json) {
                out.println(JsonObject.of("drivers", toJson(drivers), "filesystems", toJson(fileSystems))
                        .encodePrettily());
            } else {
                printComponents("DRIVER", drivers, out);
                printComponents("FILE SYSTEM", fileSystems, out);
                printResources(all, out);
            }
        }
        return ExitCode.OK;
    }

    private static void printComponents(String heading, List<ComponentInfo> components, PrintWriter out) {
        Columns table = new Columns(heading, "PRIORITY", "STATE", "CAPABILITIES");
        for (ComponentInfo it : components) {
            table.add(it.name(), String.valueOf(it.priority()), word(it.state()), String.join(" ", it.capabilities()));
        }
        table.print(out);
        for (ComponentInfo it : components) {
            if (it.state() != State.AVAILABLE) {
                String remedy = it.remedy().isEmpty() ? "" : ". Remedy: " + it.remedy();
                out.println(it.name() + " is " + word(it.state()) + ": " + it.reason() + remedy);
            }
        }
        out.println();
    }

    private static void printResources(List<ComponentInfo> components, PrintWriter out) {
        Columns table = new Columns("COMPONENT", "RESOURCE", "TYPE", "ALIGNMENT", "SOURCE");
        for (ComponentInfo component : components) {
            for (Resource it : resources(component)) {
                table.add(component.name(), it.path(), it.type(), String.valueOf(it.alignmentBytes()), it.source());
            }
        }
        table.print(out);
    }

    private static JsonArray toJson(List<ComponentInfo> components) {
        JsonArray array = new JsonArray();
        for (ComponentInfo it : components) {
            JsonObject defaultHints = new JsonObject();
            it.defaultHints().asMap().forEach(defaultHints::put);
            array.add(new JsonObject()
                    .put("name", it.name())
                    .put("priority", it.priority())
                    .put("available", it.state() == State.AVAILABLE)
                    .put("state", word(it.state()))
                    .put("reason", it.reason())
                    .put("remedy", it.remedy())
                    .put("capabilities", new JsonArray(it.capabilities()))
                    .put("default_hints", defaultHints)
                    .put(
                            "resources",
                            new JsonArray(resources(it).stream()
                                    .map(DriversCommand::toJson)
                                    .toList())));
        }
        return array;
    }

    private static JsonObject toJson(Resource it) {
        return JsonObject.of(
                "path", it.path(), "type", it.type(), "source", it.source(), "alignment", it.alignmentBytes());
    }

    private static List<Resource> resources(ComponentInfo component) {
        return requireNonNull(component.resources().block());
    }
}
