package io.hintio.bridge.internal.lustre;

import io.hintio.bridge.internal.striping.NewFile;
import io.hintio.bridge.internal.striping.Stripes;
import io.hintio.bridge.internal.striping.SystemCalls;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.FileSystemType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Sets and reads layouts. It reads the extended attribute, because the ioctl reports one component of a composite
 * layout as if it were the whole.
 */
record LustreLayouts(SystemCalls calls) implements FileSystemType.Layouts {
    private static final String ATTRIBUTE = "lustre.lov";

    /** Without it a create assigns the directory's layout at once, and a layout cannot be changed. */
    private static final int O_LOV_DELAY_CREATE = 0x1002100;

    private static final long LL_IOC_LOV_SETSTRIPE = 0x4008669AL;

    @Override
    public boolean create(Path path, int permissions, Info striping) {
        Stripes asked = Stripes.askedFor(
                striping,
                unit -> unit % Stripes.SMALLEST_BYTES == 0 && unit < 1L << Integer.SIZE,
                "on Lustre it must be a multiple of 64 KiB, below 4 GiB");
        if (asked.keepsDirectorysShape() && asked.firstTarget() == Stripes.ANY_TARGET) {
            return false;
        }
        NewFile file = new NewFile(calls, path, permissions);
        return file.createAndThen(O_LOV_DELAY_CREATE, descriptor -> set(descriptor, asked, file.directory()));
    }

    /**
     * One stripe for each host, unless the directory or the site has chosen otherwise. Newer clients show the root's
     * layout for a directory that has none, so a layout equal to the root's does not count as the directory's own.
     */
    @Override
    public Info suggest(Path path, int hosts) {
        Path directory = path.resolveSibling("");
        Optional<ByteBuffer> own = layoutOf(() -> directory, true);
        Optional<ByteBuffer> site = layoutOf(() -> rootOf(directory), true);
        boolean chosen = (own.isPresent() && !own.equals(site))
                || site.filter(LustreLayouts::isWiderThanStock).isPresent();
        return chosen ? Info.empty() : Stripes.onePerHost(hosts);
    }

    private static boolean isWiderThanStock(ByteBuffer layout) {
        if (CompositeLayout.isComposite(layout)) {
            return true;
        }
        PlainLayout plain = decoded(() -> new PlainLayout(layout));
        int count = decoded(() -> plain.stripes(false)).count();
        return (count != 0 && count != 1) || plain.isOnMetadataTarget();
    }

    private void set(int descriptor, Stripes asked, Path directory) {
        ByteBuffer inherited = defaultOf(directory, asked);
        boolean composite = CompositeLayout.isComposite(inherited);
        if (composite && asked.count() == 0) {
            // The hints give no stripe count, and no single count can stand for a progressive layout. So the file keeps
            // the directory's components.
            calls.setAttribute(descriptor, ATTRIBUTE, decoded(() -> new CompositeLayout(inherited).changedTo(asked)));
            return;
        }
        ByteBuffer request =
                decoded(() -> (composite ? new CompositeLayout(inherited).lastComponent() : new PlainLayout(inherited))
                        .request(asked));
        // This uses the ioctl, because through the attribute older clients would take a first target of 0 to mean any
        // target.
        calls.ioctl(descriptor, LL_IOC_LOV_SETSTRIPE, request);
    }

    /**
     * The layout that a file would get here without hints. As in Lustre's {@code lod_ah_init}, a directory with no layout
     * takes the root's, and a plain one takes what it leaves unset from the root's if that is plain too.
     */
    private ByteBuffer defaultOf(Path directory, Stripes asked) {
        Optional<ByteBuffer> own = layoutOf(() -> directory, asked.count() == 0);
        if (own.isEmpty()) {
            return layoutOf(() -> rootOf(directory), asked.count() == 0).orElseGet(PlainLayout::unsetBytes);
        }
        if (CompositeLayout.isComposite(own.get())) {
            return own.get();
        }
        PlainLayout plain = decoded(() -> new PlainLayout(own.get()));
        Stripes set = decoded(() -> plain.stripes(false));
        boolean lacksCount = asked.count() == 0 && set.count() == 0;
        if (lacksCount || (asked.stripeBytes() == 0 && set.stripeBytes() == 0)) {
            layoutOf(() -> rootOf(directory), lacksCount)
                    .filter(root -> !CompositeLayout.isComposite(root))
                    .ifPresent(root -> decoded(() -> plain.fillFrom(new PlainLayout(root))));
        }
        return own.get();
    }

    /**
     * A directory's layout. If it cannot be read though the file's stripe count depends on it, this fails. The file then
     * gets the layout that it would have without hints, which is better than a guess.
     */
    private Optional<ByteBuffer> layoutOf(Supplier<Path> directory, boolean givesCount) {
        try {
            return calls.getAttribute(directory.get(), ATTRIBUTE).map(ByteBuffer::wrap);
        } catch (HintIOException unreadable) {
            if (givesCount) {
                throw unreadable;
            }
            return Optional.empty();
        }
    }

    /** The highest directory of the same file system. */
    private static Path rootOf(Path directory) {
        try {
            Path root = directory.toRealPath();
            Object device = Files.getAttribute(root, "unix:dev");
            while (root.getParent() != null
                    && Files.getAttribute(root.getParent(), "unix:dev").equals(device)) {
                root = root.getParent();
            }
            return root;
        } catch (IOException failure) {
            throw Failures.of(failure);
        }
    }

    @Override
    public Info read(Path path) {
        return calls.getAttribute(path, ATTRIBUTE)
                .map(ByteBuffer::wrap)
                .map(bytes -> decoded(() -> CompositeLayout.isComposite(bytes)
                        ? new CompositeLayout(bytes).toInfo()
                        : new PlainLayout(bytes).stripes(true).toInfo()))
                .orElse(Info.empty());
    }

    private static <T> T decoded(Supplier<T> decoding) {
        try {
            return decoding.get();
        } catch (IllegalArgumentException malformed) {
            throw new HintIOException(ErrorClass.IO, ATTRIBUTE + " cannot be used: " + malformed.getMessage());
        } catch (IndexOutOfBoundsException cutShort) {
            throw new HintIOException(ErrorClass.IO, ATTRIBUTE + " is cut short", null, cutShort);
        }
    }
}
