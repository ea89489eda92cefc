package io.hintio.internal.partner;

import io.hintio.core.DeviceReport;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Settings;
import io.hintio.core.internal.devices.CoreChoice;
import io.hintio.core.internal.devices.Device;
import io.hintio.core.internal.devices.HostName;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.group.internal.Channel;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.group.internal.Member;
import io.hintio.group.internal.Members;
import io.hintio.internal.mount.Cancellation;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.mount.FileSystemTypes;
import io.hintio.internal.mount.HintSource;
import io.hintio.internal.names.NameOperations;
import io.hintio.internal.names.NameRequest;
import io.hintio.internal.names.Trees;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.Opener;
import io.hintio.internal.open.Session;
import io.hintio.internal.open.Sessions;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Loop;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The calls on the {@code local:} names of one {@code HintIO}. */
public final class LocalFiles {
    private final Opener opener;
    private final NameOperations names;
    private final Trees trees;
    private final Sessions sessions;
    private final FileSystemTypes fileSystems;
    private final HintSource hints;
    private final BlockingPool pool;
    private final Settings settings;
    private final DeviceConfiguration configuration;
    private final DeviceLocks locks = new DeviceLocks();

    private record Target(LocalDevice device, Primary primary) {
        FileName resolved(FileName given) {
            return given.resolvedTo(primary.path(), LocalFileSystem.NAME);
        }

        boolean isTop() {
            return primary.name().isEmpty();
        }
    }

    private record Prepared(Target target, Protection protection, Channel channel) {}

    public LocalFiles(
            Opener opener,
            NameOperations names,
            Trees trees,
            Sessions sessions,
            FileSystemTypes fileSystems,
            HintSource hints,
            BlockingPool pool,
            Settings settings) {
        this.opener = opener;
        this.names = names;
        this.trees = trees;
        this.sessions = sessions;
        this.fileSystems = fileSystems;
        this.hints = hints;
        this.pool = pool;
        this.settings = settings;
        this.configuration = new DeviceConfiguration(settings, hints, pool);
    }

    /** Whether the name is that of a file under a device. */
    public boolean claims(FileName name) {
        return fileSystems.selects(LocalFileSystem.NAME, name);
    }

    /** Opens each rank's own file. Collective. */
    public Mono<Session> open(OpenCall call) {
        // An open without other ranks gets a member of its own, so that such opens do not queue behind each other on a
        // shared solo group.
        Member member = call.group().size() > 1 ? Member.of(call.group()) : Members.solo(() -> settings);
        return member.channel(call.loop()::executeFairly)
                .collective("open of local: files", step -> named(call, prepare(call, step)))
                .flatMap(prepared -> prepared.channel
                        .collective("open", step -> named(call, open(call, prepared, step)))
                        .doOnError(failure -> prepared.channel.close()));
    }

    public Mono<Hints> explain(OpenCall call) {
        return findFile(call.name(), call.loop(), null, true)
                .flatMap(target -> target.primary
                        .reserved()
                        .requireDevice()
                        .then(Mono.defer(() -> opener.explain(call.about(target.resolved(call.name()))))));
    }

    public Mono<Void> delete(NameRequest request) {
        return findFile(request.name(), request.loop(), null, false).flatMap(target -> delete(target, request));
    }

    private Mono<Void> delete(Target target, NameRequest request) {
        // The caller's cancel does not reach this call. The copies are removed first, and stopping then would leave the
        // file without them.
        NameRequest removal = new NameRequest(target.resolved(request.name()), request.loop(), new Cancellation());
        return new Retirement(target.primary, target.device.partners(null))
                .around(Mono.defer(() -> names.delete(removal)));
    }

    public Mono<Void> deleteDirectory(NameRequest request) {
        return findRemovable(request)
                .flatMap(target -> names.deleteDirectory(request.about(target.resolved(request.name()))));
    }

    /**
     * Deletes a tree. It first deletes the files that have copies, one by one, so that after a failure or a cancel the
     * remaining files still have theirs. It finds those files through their seals and copies. A walk would miss a file
     * that is lost but could still be restored.
     */
    public Flux<Void> deleteTree(NameRequest request) {
        return findRemovable(request)
                .flatMapMany(top -> whileOpen(() -> protectedFilesBelow(top).collectList())
                        .flatMapIterable(files -> files)
                        .concatMap(file -> whileOpen(() -> delete(file, request)
                                // The file is gone, its name is now a directory, or one of its directories is now a
                                // file. The delete of the tree below removes whatever is there.
                                .onErrorComplete(
                                        failure -> Failures.is(failure, Errno.ENOENT, Errno.EISDIR, Errno.ENOTDIR))
                                .thenReturn(file)))
                        .count()
                        .flatMapMany(deleted -> trees.delete(request.about(top.resolved(request.name())))
                                .onErrorComplete(failure -> deleted > 0 && Failures.is(failure, Errno.ENOENT))));
    }

    private Flux<Target> protectedFilesBelow(Target top) {
        return top.device
                .protectedNames()
                .filter(name -> (name + "/").startsWith(top.primary.name() + "/"))
                .distinct()
                .map(name -> new Target(top.device, top.device.primary(name)))
                .concatMap(file -> isBehindLink(file)
                        .flatMap(linked -> linked
                                // One of the file's directories has become a link. The file behind that link is not
                                // part of the tree, so only the copies are removed.
                                ? new Retirement(file.primary, file.device.partners(null))
                                        .around(Mono.empty())
                                        .then(Mono.<Target>empty())
                                : Mono.just(file)));
    }

    private static Mono<Boolean> isBehindLink(Target file) {
        Primary primary = file.primary;
        return Mono.defer(() ->
                        LocalName.resolve(primary.storage(), primary.reserved().device(), primary.name(), false))
                .map(found -> !found.equals(primary.name()))
                .onErrorReturn(failure -> Failures.of(failure).errorClass() == ErrorClass.BAD_FILE, true);
    }

    /** Runs work that may hold a descriptor or a device's lock, so that closing the {@code HintIO} waits for it. */
    private <T> Mono<T> whileOpen(Supplier<Mono<T>> work) {
        return Mono.fromFuture(() -> sessions.run(work), true);
    }

    /** The entries that {@code read} gives for the directory, less the reserved directory and what is in it. */
    public <T> Flux<T> entries(NameRequest request, Function<NameRequest, Flux<T>> read, Function<T, Path> pathOf) {
        return find(request.name(), request.loop(), null, true).flatMapMany(target -> {
            Path reserved = target.primary.reserved().device().resolve(ReservedDirectory.NAME);
            return read.apply(request.about(target.resolved(request.name())))
                    .filter(entry -> !pathOf.apply(entry).startsWith(reserved));
        });
    }

    /** The request with its name as a path under this process's device. */
    public Mono<NameRequest> resolve(NameRequest request, boolean followLastLink) {
        return find(request.name(), request.loop(), null, followLastLink)
                .map(target -> request.about(target.resolved(request.name())));
    }

    public Mono<DeviceReport> survey(Loop loop) {
        return configuration.survey(storage(loop));
    }

    /**
     * The first half of an open. It changes nothing on any device, so that if one rank has a bad name or a bad map, all
     * ranks fail before any has changed a file.
     */
    private Mono<Prepared> prepare(OpenCall call, CollectiveCall step) {
        call.checkModes();
        Channel channel = step.newChannel();
        Channel shared = step.size() > 1 ? channel : null;
        return findFile(call.name(), call.loop(), shared, !call.has(Mode.NO_FOLLOW))
                .zipWhen(target -> hints.get())
                .flatMap(found -> {
                    Target target = found.getT1();
                    boolean hinted = found.getT2()
                            .merge(
                                    target.primary.path().toString(),
                                    call.info(),
                                    call.group().info(),
                                    Info.empty())
                            .get(HintTable.HINTIO_PARTNER_COPY);
                    target.device.serve(channel);
                    return step.requireSame(Map.of(HintTable.HINTIO_PARTNER_COPY.name(), Boolean.toString(hinted)))
                            .then(Mono.fromSupplier(() -> new Prepared(
                                    target,
                                    new Protection(
                                            target.primary, target.device.partners(shared), call.modes(), hinted),
                                    channel)));
                });
    }

    private Mono<Session> open(OpenCall call, Prepared prepared, CollectiveCall step) {
        Protection protection = prepared.protection;
        step.onFailure(protection.release());
        return protection
                .recover()
                // All ranks finish restoring first, because a restore may recreate the device on which another rank is
                // about to mark its copy.
                .then(step.barrier())
                .then(protection.admit())
                .then(Mono.defer(() -> opener.open(call.about(prepared.target.resolved(call.name())))))
                .doOnNext(inner -> step.onFailure(Mono.defer(() -> inner.close(false))))
                .map(inner -> new LocalSession(inner, protection, prepared.channel));
    }

    private Mono<Target> findFile(FileName asked, Loop loop, @Nullable Channel group, boolean followLastLink) {
        return find(asked, loop, group, followLastLink).doOnNext(target -> {
            if (withoutPrefix(asked).isEmpty()) {
                throw emptyName();
            }
            asked.requireFileName();
            if (target.isTop()) {
                throw new HintIOException(Errno.EISDIR);
            }
        });
    }

    private Mono<Target> findRemovable(NameRequest request) {
        return find(request.name(), request.loop(), null, false).doOnNext(target -> {
            Path given = Path.of(withoutPrefix(request.name()));
            if (target.isTop() || given.endsWith(".") || given.endsWith("..")) {
                throw new HintIOException(
                        ErrorClass.ARG, "the device itself, . and .. are not deleted; give the directory's own name");
            }
        });
    }

    private Mono<Target> find(FileName asked, Loop loop, @Nullable Channel group, boolean followLastLink) {
        return Mono.defer(() -> {
                    // Throws if a setting excludes this file system.
                    fileSystems.named(LocalFileSystem.NAME);
                    return asked.text().isEmpty() ? Mono.error(emptyName()) : configuration.facts();
                })
                .map(facts ->
                        new LocalDevice(deviceOf(facts, group), facts.maps().pairs(), storage(loop)))
                .flatMap(device -> LocalName.resolve(
                                device.storage(), device.device().directory(), withoutPrefix(asked), followLastLink)
                        .map(found -> new Target(device, device.primary(found))));
    }

    private Device deviceOf(DeviceConfiguration.Facts facts, @Nullable Channel group) {
        HostName host = group == null
                ? facts.self().host()
                : HostName.of(group.hosts().names().get(group.rank()));
        OptionalInt rankOnNode = group == null
                ? OptionalInt.empty()
                : OptionalInt.of(group.hosts().rankOnNode(group.rank()));
        int core = CoreChoice.of(settings, facts.self().pinnedCpu(), rankOnNode).core();
        return new Device(host, facts.maps().local().deviceOf(host, core).directory());
    }

    private Storage storage(Loop loop) {
        return new Storage(opener, names, sessions, pool, locks, loop);
    }

    private static String withoutPrefix(FileName name) {
        boolean prefixed = name.path() == null && name.text().startsWith(LocalFileSystem.PREFIX);
        return name.text().substring(prefixed ? LocalFileSystem.PREFIX.length() : 0);
    }

    private static HintIOException emptyName() {
        return new HintIOException(ErrorClass.NO_SUCH_FILE, "the file name is empty", Errno.ENOENT, null);
    }

    private static <T> Mono<T> named(OpenCall call, Mono<T> work) {
        return work.onErrorMap(failure -> Failures.during("open", call.name().text(), failure));
    }
}
