package io.hintio.bridge.internal.ceph;

import static io.hintio.bridge.internal.ceph.CephStripes.ATTRIBUTE;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hintio.bridge.internal.striping.LayoutWarnings;
import io.hintio.bridge.internal.striping.NewFile;
import io.hintio.bridge.internal.striping.Stripes;
import io.hintio.bridge.internal.striping.SystemCalls;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.spi.FileSystemType;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sets and reads the attribute that holds a file's layout as text. It can be set only while the file is empty. */
record CephLayouts(SystemCalls calls) implements FileSystemType.Layouts {

    private static final Pattern FIELDS =
            Pattern.compile("stripe_unit=([0-9]{1,10}) stripe_count=([0-9]{1,9}) object_size=([0-9]{1,10})");

    @Override
    public boolean create(Path path, int permissions, Info striping) {
        Stripes asked = Stripes.askedFor(striping, CephStripes::takesUnit, CephStripes.UNIT_RULE);
        if (asked.count() == Stripes.ALL_TARGETS) {
            LayoutWarnings.once("striping_factor -1 is not applied: " + CephStripes.COUNT_RULE);
        }
        if (asked.keepsDirectorysShape()) {
            return false;
        }
        // A new file has its directory's layout, which fills in what the hints leave open.
        return new NewFile(calls, path, permissions)
                .createAndThen(
                        0,
                        descriptor -> layoutOf(path)
                                .map(inherited -> inherited
                                        .changedTo(asked.stripeBytes(), asked.count())
                                        .text()
                                        .getBytes(US_ASCII))
                                .ifPresent(text -> calls.setAttribute(descriptor, ATTRIBUTE, text)));
    }

    @Override
    public Info read(Path path) {
        return layoutOf(path)
                .map(layout -> new Stripes(layout.unitBytes(), layout.count()).toInfo())
                .orElse(Info.empty());
    }

    private Optional<CephStripes> layoutOf(Path path) {
        return calls.getAttribute(path, ATTRIBUTE).map(text -> parse(new String(text, US_ASCII)));
    }

    private static CephStripes parse(String text) {
        Matcher fields = FIELDS.matcher(text);
        if (!fields.lookingAt()) {
            throw new HintIOException(ErrorClass.IO, ATTRIBUTE + " has an unknown form: " + text);
        }
        return new CephStripes(
                Long.parseLong(fields.group(1)), Integer.parseInt(fields.group(2)), Long.parseLong(fields.group(3)));
    }
}
