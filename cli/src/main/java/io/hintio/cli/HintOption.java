package io.hintio.cli;

import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The {@code --hint} option of every command that takes a data file. */
final class HintOption {
    @Option(
            names = "--hint",
            paramLabel = "KEY=VALUE",
            converter = Assignment.class,
            description = "A hint that beats the site's. May be repeated; the last value for a key counts.")
    private List<Info> hints = new ArrayList<>();

    /** The caller's info. */
    Info info() {
        return hints.stream().reduce(Info.empty(), Info::withAll);
    }

    static final class Assignment implements ITypeConverter<Info> {
        @Override
        public Info convert(String text) {
            String[] keyAndValue = text.split("=", 2);
            if (keyAndValue.length < 2) {
                throw new TypeConversionException("expected KEY=VALUE, not '" + text + "'");
            }
            try {
                return Info.of(keyAndValue[0].strip(), keyAndValue[1].strip());
            } catch (HintIOException e) {
                throw new TypeConversionException(e.reason());
            }
        }
    }
}
