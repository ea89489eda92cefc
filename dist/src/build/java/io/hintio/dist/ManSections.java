package io.hintio.dist;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** One subsection of roff for each command: its synopsis, its description and its arguments. */
final class ManSections {
    private final StringBuilder roff = new StringBuilder();

    private ManSections() {}

    static String of(CommandLine root) {
        ManSections sections = new ManSections();
        sections.addCommandsOf(root);
        return sections.roff.toString();
    }

    private void addCommandsOf(CommandLine parent) {
        for (CommandLine command : parent.getSubcommands().values()) {
            if (command.getSubcommands().isEmpty()) {
                add(command.getCommandSpec());
            } else {
                addCommandsOf(command);
            }
        }
    }

    private void add(CommandSpec command) {
        List<OptionSpec> options = command.options().stream()
                .filter(option -> !option.hidden() && !option.usageHelp() && !option.versionHelp())
                .toList();
        List<String> synopsis = new ArrayList<>(List.of(command.qualifiedName()));
        if (!options.isEmpty()) {
            synopsis.add("[OPTIONS]");
        }
        command.positionalParameters().forEach(parameter -> synopsis.add(parameter.paramLabel()));
        roff.append(".SS\n").append(literal(String.join(" ", synopsis))).append('\n');
        addText(command.usageMessage().description());
        command.positionalParameters().forEach(parameter -> addItem(italic(parameter.paramLabel()), parameter));
        for (OptionSpec option : options) {
            String names = "\\fB" + literal(String.join(", ", option.names())) + "\\fR";
            addItem(option.arity().max() == 0 ? names : names + " " + italic(option.paramLabel()), option);
        }
    }

    private void addItem(String term, ArgSpec argument) {
        roff.append(".TP\n").append(term).append('\n');
        addText(argument.description());
    }

    /** picocli's descriptions are format strings. A line that starts with a dot would be a request to roff. */
    private void addText(String[] description) {
        for (String paragraph : description) {
            String.format(paragraph)
                    .lines()
                    .forEach(line -> roff.append("\\&").append(literal(line)).append('\n'));
        }
    }

    private static String italic(String text) {
        return "\\fI" + literal(text) + "\\fR";
    }

    private static String literal(String text) {
        return text.replace("\\", "\\e").replace("-", "\\-");
    }
}
