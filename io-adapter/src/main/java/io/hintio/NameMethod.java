package io.hintio;

import io.hintio.core.DeviceReport;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.FileInfos;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.names.Leftovers;
import io.hintio.internal.names.Presence;
import io.hintio.internal.names.Walk;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.runtime.Failures;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One call about a name, as a plain method. {@link BlockingNames} runs it on its caller's thread, and {@link Names} in
 * its mount's queue. A {@code local:} name goes to the node's devices first.
 *
 * @param operation its name in errors
 */
record NameMethod<T extends @Nullable Object>(String operation, FileName name, Body<T> body) {
    private static final int ANYONE = 0777;

    @FunctionalInterface
    interface Body<T extends @Nullable Object> {
        T run(Instance in, Caller caller);
    }

    @FunctionalInterface
    private interface Change {
        void make(Instance in, Caller caller);
    }

    T run(Instance in, Caller caller) {
        return body.run(in, in.isLocal(name) ? in.local().takeOver(caller) : caller);
    }

    HintIOException named(Throwable failure) {
        return Failures.during(operation, name.text(), failure);
    }

    @SuppressWarnings("NullAway") // it does not read nullable type arguments
    private static NameMethod<@Nullable Void> change(String operation, FileName name, Change change) {
        return new NameMethod<@Nullable Void>(operation, name, (in, caller) -> {
            change.make(in, caller);
            return null;
        });
    }

    static NameMethod<FileInfo> stat(FileName name, boolean followLink) {
        return new NameMethod<>("stat", name, (in, caller) -> {
            FileName found = in.resolve(name, followLink, caller);
            return prefixed(in, name, followLink ? in.names.stat(found, caller) : in.names.lstat(found, caller));
        });
    }

    static NameMethod<Walk<FileInfo>> list(FileName name) {
        return new NameMethod<>(
                "list",
                name,
                (in, caller) -> shown(in, name, in.trees.list(in.resolve(name, true, caller), caller), caller));
    }

    static NameMethod<Walk<FileInfo>> walk(FileName name, @Nullable Consumer<? super HintIOException> skipped) {
        return new NameMethod<>(
                "walk",
                name,
                (in, caller) ->
                        shown(in, name, in.trees.walk(in.resolve(name, true, caller), skipped, caller), caller));
    }

    static NameMethod<Walk<Path>> names(FileName name) {
        return new NameMethod<>("list", name, (in, caller) -> {
            Walk<Path> walk = in.trees.names(in.resolve(name, true, caller), caller);
            Predicate<Path> hidden = hiddenBelow(in, name, caller);
            return walk.showing(path -> hidden.test(path) ? null : prefixed(in, name, path));
        });
    }

    /** Gives the walk that is left to do, if any. */
    @SuppressWarnings("NullAway") // it does not read nullable type arguments
    static NameMethod<@Nullable Walk<Void>> deleteTree(FileName name) {
        return new NameMethod<@Nullable Walk<Void>>("delete", name, (in, caller) -> {
            if (!in.isLocal(name)) {
                return in.trees.delete(name, caller);
            }
            in.local().deleteTree(name, caller);
            return null;
        });
    }

    static NameMethod<@Nullable Void> createDirectory(FileName name, int permissions) {
        return change(
                "create the directory",
                name,
                (in, caller) -> in.names.createDirectory(in.resolve(name, false, caller), permissions, caller));
    }

    static NameMethod<@Nullable Void> createDirectories(FileName name) {
        return createDirectories(name, ANYONE);
    }

    static NameMethod<@Nullable Void> createDirectories(FileName name, int permissions) {
        return change(
                "create the directory",
                name,
                (in, caller) -> in.names.createDirectories(in.resolve(name, true, caller), permissions, caller));
    }

    static NameMethod<@Nullable Void> delete(FileName name) {
        return change("delete", name, (in, caller) -> {
            if (in.isLocal(name)) {
                in.local().delete(name, caller);
            } else {
                in.names.delete(name, caller);
            }
        });
    }

    static NameMethod<@Nullable Void> deleteDirectory(FileName name) {
        return change("delete", name, (in, caller) -> {
            if (in.isLocal(name)) {
                in.local().deleteDirectory(name, caller);
            } else {
                in.names.deleteDirectory(name, caller);
            }
        });
    }

    static NameMethod<@Nullable Void> rename(FileName from, FileName to, boolean onlyIfAbsent) {
        return ofTwo("rename", from, to, (in, caller) -> in.names.rename(from, to, onlyIfAbsent, caller));
    }

    static NameMethod<@Nullable Void> createLink(FileName link, FileName existing) {
        return ofTwo("link", link, existing, (in, caller) -> in.names.createLink(link, existing, caller));
    }

    private static NameMethod<@Nullable Void> ofTwo(String operation, FileName first, FileName second, Change change) {
        return change(operation, first, (in, caller) -> {
            if (in.isLocal(first) || in.isLocal(second)) {
                throw new HintIOException(
                        ErrorClass.UNSUPPORTED_OPERATION,
                        "a local: file keeps its one name, since its partner copies are filed under that");
            }
            try {
                change.make(in, caller);
            } catch (HintIOException failure) {
                throw Failures.during(operation, first.text() + " to " + second.text(), failure);
            }
        });
    }

    static NameMethod<@Nullable Void> createSymbolicLink(FileName link, Path target) {
        return change(
                "link",
                link,
                (in, caller) -> in.names.createSymbolicLink(in.resolve(link, false, caller), target, caller));
    }

    static NameMethod<Path> readLink(FileName link) {
        return new NameMethod<>(
                "read the link", link, (in, caller) -> in.names.readLink(in.resolve(link, false, caller), caller));
    }

    static NameMethod<@Nullable Void> setPermissions(FileName name, int permissions) {
        return change(
                "set the permissions of",
                name,
                (in, caller) -> in.names.setPermissions(in.resolve(name, true, caller), permissions, caller));
    }

    static NameMethod<@Nullable Void> setTimes(FileName name, Instant modified, Instant accessed) {
        return change(
                "set the times of",
                name,
                (in, caller) -> in.names.setTimes(in.resolve(name, false, caller), modified, accessed, caller));
    }

    static NameMethod<@Nullable Void> setOwner(FileName name, String owner, String group) {
        return change(
                "set the owner of",
                name,
                (in, caller) -> in.names.setOwner(in.resolve(name, false, caller), owner, group, caller));
    }

    static NameMethod<FileAttributes> attributes(FileName name) {
        return new NameMethod<>("read the attributes of", name, (in, caller) -> {
            FileAttributes all = in.names.attributes(in.resolve(name, false, caller), caller);
            return new FileAttributes(prefixed(in, name, all.info()), all.extended(), all.unreadable());
        });
    }

    static NameMethod<List<String>> setAccess(FileName name, FileAttributes like) {
        return new NameMethod<>(
                "set the access to",
                name,
                (in, caller) -> in.names.setAccess(in.resolve(name, false, caller), like, caller));
    }

    static NameMethod<@Nullable Void> syncDirectory(FileName name) {
        return change("sync", name, (in, caller) -> in.names.syncDirectory(in.resolve(name, true, caller), caller));
    }

    static NameMethod<@Nullable Void> refuseLinksBelow(FileName name) {
        return change("refuse the links below", name, (in, caller) -> {
            if (in.isLocal(name)) {
                throw new HintIOException(
                        ErrorClass.UNSUPPORTED_OPERATION,
                        "the links in a local: name are always followed within its device");
            }
            in.names.refuseLinksBelow(name, caller);
        });
    }

    static NameMethod<@Nullable Void> beginCleanup(FileName name, Presence presence) {
        return change("clean up", name, (in, caller) -> {
            Caller settled = caller.settleOn(in.cleanups, NameCall.LOCK, Path.of(""));
            new Leftovers(in.names, in.trees, in.resolve(name, true, settled), settled).begin(presence);
        });
    }

    static NameMethod<@Nullable Void> endCleanup(FileName name, Presence presence) {
        return change("clean up", name, (in, caller) -> presence.end(caller));
    }

    static NameMethod<Path> resolve(FileName name) {
        return new NameMethod<>(
                "resolve",
                name,
                (in, caller) -> prefixed(
                        in,
                        name,
                        in.site
                                .fileSystems
                                .parse(in.resolve(name, true, caller))
                                .path()));
    }

    static NameMethod<Path> behindLinks(FileName name) {
        return new NameMethod<>(
                "follow",
                name,
                (in, caller) -> prefixed(
                        in,
                        name,
                        in.locator
                                .examine(in.resolve(name, true, caller), caller)
                                .target()));
    }

    static NameMethod<Boolean> isOnLocalDisk(FileName name) {
        return new NameMethod<>(
                "examine",
                name,
                (in, caller) -> in.names
                        .place(in.resolve(name, false, caller), caller)
                        .location()
                        .volume()
                        .isLocal());
    }

    static NameMethod<Hints> hints(FileName name, Info info) {
        OpenCall call = new OpenCall(name, Set.of(Mode.READ), info);
        return new NameMethod<>(
                "examine",
                name,
                (in, caller) -> in.isLocal(name) ? in.local().explain(call, caller) : in.opener.explain(call, caller));
    }

    static NameMethod<DeviceReport> devices() {
        return new NameMethod<>(
                "examine",
                FileName.of("the device maps"),
                (in, caller) -> in.local().survey(in.local().takeOver(caller)));
    }

    private static Walk<FileInfo> shown(Instance in, FileName top, Walk<FileInfo> walk, Caller caller) {
        Predicate<Path> hidden = hiddenBelow(in, top, caller);
        return walk.showing(entry -> hidden.test(entry.path()) ? null : prefixed(in, top, entry));
    }

    /** A device's reserved directory is no entry of it. */
    private static Predicate<Path> hiddenBelow(Instance in, FileName top, Caller caller) {
        if (!in.isLocal(top)) {
            return path -> false;
        }
        Path reserved = in.local().reservedDirectory(caller);
        return path -> path.startsWith(reserved);
    }

    @SuppressWarnings("ReferenceEquality") // the very path, if it needs no prefix
    private static FileInfo prefixed(Instance in, FileName asked, FileInfo found) {
        Path path = prefixed(in, asked, found.path());
        return path == found.path() ? found : FileInfos.at(path, found);
    }

    private static Path prefixed(Instance in, FileName asked, Path found) {
        return in.site.fileSystems.withPrefixOf(asked, found);
    }
}
