package io.hintio.internal.open;

import io.hintio.core.FileInfo;
import io.hintio.core.Hint;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.internal.hints.HintKey;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.runtime.DescriptorLayouts;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.KernelFile;
import io.hintio.internal.runtime.Work;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.OpenRequest.Flag;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;

/** Sets a new file's stripe layout before the driver opens it, and reads back what it really has. Blocks. */
final class Striping {
    private static final Logger LOG = Logs.of(Striping.class);
    private static final List<HintKey<? extends Number>> HINTS =
            List.of(HintTable.STRIPING_UNIT, HintTable.STRIPING_FACTOR, HintTable.START_IODEVICE);

    private Striping() {}

    /** The hints that ask for a layout. */
    static Info wanted(MergedHints hints) {
        Info striping = Info.empty();
        for (HintKey<? extends Number> hint : HINTS) {
            if (hints.source(hint) != Hint.Source.DEFAULT) {
                striping = striping.with(hint.name(), hints.get(hint).toString());
            }
        }
        return striping;
    }

    /** Whether a file without striping hints may get a layout for the sake of a group's hosts. */
    static boolean maySuitHosts(OpenPlan plan, int hosts) {
        return hosts > 1 && plan.location().fileSystem().layouts().isPresent();
    }

    /** As {@link #create}, with the layout that the file system suggests for so many writing hosts, if any. */
    static OpenRequest createFor(int hosts, FileSystemType.Layouts layouts, Namespace namespace, OpenRequest request)
            throws IOException {
        Info striping;
        try {
            striping = namespace.reach(request.path(), path -> layouts.suggest(path, hosts));
        } catch (IOException | HintIOException unknown) {
            // Nobody asked for a layout. If the directory is really unusable, the open will say so.
            LOG.debug("No layout is suggested for {}", request.path(), unknown);
            return request;
        }
        return striping.isEmpty() ? request : create(layouts, namespace, request, striping);
    }

    /** Creates the file with a layout, unless it exists. Returns what is left for the driver to do. */
    static OpenRequest create(FileSystemType.Layouts layouts, Namespace namespace, OpenRequest request, Info striping)
            throws IOException {
        if (!namespace.reach(request.path(), path -> layouts.create(path, request.permissions(), striping))) {
            return request;
        }
        Set<Flag> rest = EnumSet.copyOf(request.flags());
        rest.removeAll(List.of(Flag.CREATE, Flag.EXCLUSIVE));
        return new OpenRequest(request.path(), rest, request.permissions(), request.volume(), request.hints());
    }

    /**
     * Gives a file that was just opened its layout. Reading that costs a round trip, and a caller that blocks needs it
     * only for a report. So such a caller pays when it asks for one, unless its hints wanted a layout.
     */
    static void learn(FileSystemType.Layouts layouts, OpenPlan plan, OpenFile file, boolean callerBlocks) {
        Mount mount = plan.mount();
        Path path = plan.request().path();
        if (callerBlocks && wanted(plan.hints()).isEmpty()) {
            file.setLayoutLater(() -> mount.finish(
                    NameCall.LAYOUT, path, () -> stillHasName(file, path) ? read(layouts, path, file) : Info.empty()));
        } else {
            file.setLayout(mount.finish(NameCall.LAYOUT, path, () -> read(layouts, path, file)));
        }
    }

    private static boolean stillHasName(OpenFile file, Path path) throws IOException {
        FileInfo.Identity named =
                file.spec().driver().namespace().statTarget(path).identity();
        return file.descriptors().buffered().identity().map(named::equals).orElse(true);
    }

    /** The layout of an open file, or nothing if it cannot be read. */
    private static Info read(FileSystemType.Layouts layouts, Path path, OpenFile opened) {
        if (!(layouts instanceof DescriptorLayouts byDescriptor)) {
            return orNothing(path, () -> opened.spec().driver().namespace().reach(path, layouts::read));
        }
        return opened.descriptors().buffered() instanceof KernelFile file
                ? orNothing(path, () -> byDescriptor.read(file.descriptorNumber()))
                : Info.empty();
    }

    /** The layout of the file with this name, or nothing if it cannot be read. */
    static Info read(FileSystemType.Layouts layouts, Path path) {
        return orNothing(path, () -> layouts.read(path));
    }

    /** A layout that cannot be read does not keep the file from being used. */
    private static Info orNothing(Path path, Work<Info> reading) {
        try {
            return reading.run();
        } catch (IOException | HintIOException failure) {
            LOG.warn(
                    "{}",
                    Failures.during("read the layout of", path.toString(), failure)
                            .getMessage());
            return Info.empty();
        }
    }
}
