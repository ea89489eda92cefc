package io.hintio;

import io.hintio.core.DeviceReport;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.names.Presence;
import io.hintio.internal.names.Walk;
import io.hintio.internal.threads.Waiting;
import java.nio.file.DirectoryStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The calls of {@link Names} for a program that blocks, from {@link HintIO#blocking}. Each is made on the caller's own
 * thread, and none starts an event loop.
 *
 * <p>A failure is a {@link HintIOException}. An interrupt does not end a call, and the thread's interrupt flag stays set.
 * On an event loop each method throws {@link IllegalStateException}.
 */
public final class BlockingNames {
    private final HintIO io;

    BlockingNames(HintIO io) {
        this.io = io;
    }

    /** As {@link Names#stat(Path)}. */
    public FileInfo stat(Path path) {
        return run(NameMethod.stat(FileName.of(path), true));
    }

    /** As {@link Names#stat(String)}. */
    public FileInfo stat(String path) {
        return run(NameMethod.stat(FileName.of(path), true));
    }

    /** As {@link Names#lstat(Path)}. */
    public FileInfo lstat(Path path) {
        return run(NameMethod.stat(FileName.of(path), false));
    }

    /** As {@link Names#lstat(String)}. */
    public FileInfo lstat(String path) {
        return run(NameMethod.stat(FileName.of(path), false));
    }

    /** All entries of {@link Names#list(Path)}. On a server, their attributes are fetched many at a time. */
    public List<FileInfo> list(Path directory) {
        List<FileInfo> entries = new ArrayList<>();
        list(directory, entries::add);
        return entries;
    }

    /** As {@link #list(Path)}, but each entry is passed on as it is found, on this thread. */
    public void list(Path directory, Consumer<FileInfo> each) {
        runWalk(NameMethod.list(FileName.of(directory)), each);
    }

    /** As {@link #list(Path, Consumer)}. */
    public void list(String directory, Consumer<FileInfo> each) {
        runWalk(NameMethod.list(FileName.of(directory)), each);
    }

    /** As {@link Names#walk(String, Consumer)}. Both functions are called on this thread, and what one throws ends the walk. */
    public void walk(String directory, Consumer<FileInfo> each, Consumer<? super HintIOException> skipped) {
        runWalk(NameMethod.walk(FileName.of(directory), skipped), each);
    }

    /** As {@link Names#names(Path)}. The caller must close the stream, whose iterator may throw a {@code HintIOException}. */
    public DirectoryStream<Path> names(Path directory) {
        return names(NameMethod.names(FileName.of(directory)));
    }

    /** As {@link #names(Path)}. */
    public DirectoryStream<Path> names(String directory) {
        return names(NameMethod.names(FileName.of(directory)));
    }

    private DirectoryStream<Path> names(NameMethod<Walk<Path>> method) {
        return NameStream.open(io.started(), method, run(method));
    }

    /** As {@link Names#createDirectory(Path, int)}. */
    public void createDirectory(Path directory, int permissions) {
        run(NameMethod.createDirectory(FileName.of(directory), permissions));
    }

    /** As {@link #createDirectory(Path, int)}. */
    public void createDirectory(String directory, int permissions) {
        run(NameMethod.createDirectory(FileName.of(directory), permissions));
    }

    /** As {@link Names#createDirectories(Path, int)}. */
    public void createDirectories(Path directory, int permissions) {
        run(NameMethod.createDirectories(FileName.of(directory), permissions));
    }

    /** As {@link #createDirectories(Path, int)}. */
    public void createDirectories(String directory, int permissions) {
        run(NameMethod.createDirectories(FileName.of(directory), permissions));
    }

    /** As {@link Names#rename(Path, Path)}. */
    public void rename(Path from, Path to) {
        run(NameMethod.rename(FileName.of(from), FileName.of(to), false));
    }

    /** As {@link Names#renameIfAbsent(Path, Path)}. */
    public void renameIfAbsent(Path from, Path to) {
        run(NameMethod.rename(FileName.of(from), FileName.of(to), true));
    }

    /** As {@link HintIO#delete(Path)}. */
    public void delete(Path path) {
        run(NameMethod.delete(FileName.of(path)));
    }

    /** As {@link #delete(Path)}. */
    public void delete(String path) {
        run(NameMethod.delete(FileName.of(path)));
    }

    /** As {@link Names#deleteDirectory(Path)}. */
    public void deleteDirectory(Path directory) {
        run(NameMethod.deleteDirectory(FileName.of(directory)));
    }

    /** As {@link #deleteDirectory(Path)}. */
    public void deleteDirectory(String directory) {
        run(NameMethod.deleteDirectory(FileName.of(directory)));
    }

    /** As {@link Names#deleteTree(Path)}. */
    public void deleteTree(Path path) {
        runWalk(NameMethod.deleteTree(FileName.of(path)), nothing -> {});
    }

    /** As {@link Names#createLink(Path, Path)}. */
    public void createLink(Path link, Path existing) {
        run(NameMethod.createLink(FileName.of(link), FileName.of(existing)));
    }

    /** As {@link #createLink(Path, Path)}. */
    public void createLink(String link, String existing) {
        run(NameMethod.createLink(FileName.of(link), FileName.of(existing)));
    }

    /** As {@link Names#createSymbolicLink(Path, Path)}. */
    public void createSymbolicLink(Path link, Path target) {
        run(NameMethod.createSymbolicLink(FileName.of(link), target));
    }

    /** As {@link #createSymbolicLink(Path, Path)}. */
    public void createSymbolicLink(String link, Path target) {
        run(NameMethod.createSymbolicLink(FileName.of(link), target));
    }

    /** As {@link Names#readLink(Path)}. */
    public Path readLink(Path link) {
        return run(NameMethod.readLink(FileName.of(link)));
    }

    /** As {@link #readLink(Path)}. */
    public Path readLink(String link) {
        return run(NameMethod.readLink(FileName.of(link)));
    }

    /** Follows the name for as long as it is a link, and gives the last name, which need not exist. */
    public Path behindLinks(Path path) {
        return run(NameMethod.behindLinks(FileName.of(path)));
    }

    /** As {@link Names#setPermissions(Path, int)}. */
    public void setPermissions(Path path, int permissions) {
        run(NameMethod.setPermissions(FileName.of(path), permissions));
    }

    /** As {@link #setPermissions(Path, int)}. */
    public void setPermissions(String path, int permissions) {
        run(NameMethod.setPermissions(FileName.of(path), permissions));
    }

    /** As {@link Names#setTimes(Path, Instant, Instant)}. */
    public void setTimes(Path path, Instant modified, Instant accessed) {
        run(NameMethod.setTimes(FileName.of(path), modified, accessed));
    }

    /** As {@link #setTimes(Path, Instant, Instant)}. */
    public void setTimes(String path, Instant modified, Instant accessed) {
        run(NameMethod.setTimes(FileName.of(path), modified, accessed));
    }

    /** As {@link Names#setOwner(Path, String, String)}. */
    public void setOwner(Path path, String owner, String group) {
        run(NameMethod.setOwner(FileName.of(path), owner, group));
    }

    /** As {@link Names#attributes(Path)}. */
    public FileAttributes attributes(Path path) {
        return run(NameMethod.attributes(FileName.of(path)));
    }

    /** As {@link Names#attributes(String)}. */
    public FileAttributes attributes(String path) {
        return run(NameMethod.attributes(FileName.of(path)));
    }

    /** As {@link Names#setAccess(Path, FileAttributes)}. */
    public List<String> setAccess(Path path, FileAttributes like) {
        return run(NameMethod.setAccess(FileName.of(path), like));
    }

    /** As {@link #setAccess(Path, FileAttributes)}. */
    public List<String> setAccess(String path, FileAttributes like) {
        return run(NameMethod.setAccess(FileName.of(path), like));
    }

    /** As {@link Names#withCleanup(String, reactor.core.publisher.Mono)}. */
    public <T> T withCleanup(String target, Supplier<T> work) {
        return withCleanup(FileName.of(target), work);
    }

    /** As {@link #withCleanup(String, Supplier)}. */
    public <T> T withCleanup(Path target, Supplier<T> work) {
        return withCleanup(FileName.of(target), work);
    }

    private <T> T withCleanup(FileName name, Supplier<T> work) {
        Presence presence = new Presence();
        try {
            tryCleanup(NameMethod.beginCleanup(name, presence));
            return work.get();
        } finally {
            tryCleanup(NameMethod.endCleanup(name, presence));
        }
    }

    /** As {@link Names#syncDirectory(Path)}. */
    public void syncDirectory(Path directory) {
        run(NameMethod.syncDirectory(FileName.of(directory)));
    }

    /** As {@link Names#refuseLinksBelow(Path)}. */
    public void refuseLinksBelow(Path directory) {
        run(NameMethod.refuseLinksBelow(FileName.of(directory)));
    }

    /** As {@link #refuseLinksBelow(Path)}. */
    public void refuseLinksBelow(String directory) {
        run(NameMethod.refuseLinksBelow(FileName.of(directory)));
    }

    /** As {@link HintIO#hints(Path, Info)}. */
    public Hints hints(Path path, Info info) {
        return run(NameMethod.hints(FileName.of(path), info));
    }

    /** As {@link HintIO#hints(String, Info)}. */
    public Hints hints(String path, Info info) {
        return run(NameMethod.hints(FileName.of(path), info));
    }

    /** As {@link HintIO#resolve(String)}. */
    public Path resolve(String path) {
        return run(NameMethod.resolve(FileName.of(path)));
    }

    /** As {@link #resolve(String)}. */
    public Path resolve(Path path) {
        return run(NameMethod.resolve(FileName.of(path)));
    }

    /**
     * Whether the name is on storage that answers from this machine, so that its calls gain nothing by overlapping. The
     * name need not exist, and is not followed if it is a link. It makes no call if the directory was used lately.
     */
    public boolean isOnLocalDisk(Path path) {
        return run(NameMethod.isOnLocalDisk(FileName.of(path)));
    }

    /** As {@link HintIO#devices}. */
    public DeviceReport devices() {
        return run(NameMethod.devices());
    }

    /** If something is wrong with the name, the work meets that too, and reports it in its own words. */
    private void tryCleanup(NameMethod<@Nullable Void> step) {
        try {
            run(step);
        } catch (HintIOException failure) {
            Logs.of(BlockingNames.class).debug("Temporary files are not cleaned up", failure);
        }
    }

    private <T> void runWalk(NameMethod<? extends @Nullable Walk<T>> method, Consumer<T> each) {
        Walk<T> walk = run(method);
        try {
            if (walk != null) {
                io.started().trees.run(walk, each, Caller.blocking());
            }
        } catch (HintIOException failure) {
            throw method.named(failure);
        }
    }

    private <T extends @Nullable Object> T run(NameMethod<T> method) {
        Waiting.refuseLoop();
        try {
            Instance instance = io.started();
            instance.sessions.enter();
            try {
                return method.run(instance, Caller.blocking());
            } finally {
                instance.sessions.leave();
            }
        } catch (RuntimeException failure) {
            throw method.named(failure);
        }
    }
}
