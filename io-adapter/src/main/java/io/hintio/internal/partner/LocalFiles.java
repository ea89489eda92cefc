package io.hintio.internal.partner;

import static io.hintio.internal.partner.LocalFileSystem.PREFIX;

import io.hintio.core.DeviceReport;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Settings;
import io.hintio.core.internal.devices.CoreChoice;
import io.hintio.core.internal.devices.Device;
import io.hintio.core.internal.devices.DeviceMaps;
import io.hintio.core.internal.devices.DeviceSurvey;
import io.hintio.core.internal.devices.HostName;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.group.internal.Call;
import io.hintio.group.internal.Channel;
import io.hintio.group.internal.GroupSettings;
import io.hintio.group.internal.Member;
import io.hintio.group.internal.Members;
import io.hintio.internal.mount.Cancellation;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.mount.FileSystemTypes;
import io.hintio.internal.mount.HintSource;
import io.hintio.internal.names.NameOperations;
import io.hintio.internal.names.NameRequest;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.Opener;
import io.hintio.internal.open.Session;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.Failures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Opens, explains and deletes the {@code local:} files of one {@code HintIO}. */
public final class LocalFiles {
    private final NameOperations names;
    private final FileSystemTypes fileSystems;
    private final HintSource hints;
    private final Opener opener;
    private final BlockingPool pool;
    private final Settings settings;

    // Guarded by this, and only ever taken on the blocking pool.
    private @Nullable Facts facts;

    private record Facts(DeviceMaps maps, HostName host, OptionalInt pinnedCpu) {}

    private record Target(LocalDevice node, Primary primary) {
        FileName resolved(FileName given) {
            return given.resolvedTo(primary.path(), LocalFileSystem.NAME);
        }
    }

    private record Prepared(Target target, Protection protection, Channel channel) {}

    public LocalFiles(
            Opener opener,
            NameOperations names,
            FileSystemTypes fileSystems,
            HintSource hints,
            BlockingPool pool,
            Settings settings) {
        this.opener = opener;
        this.names = names;
        this.fileSystems = fileSystems;
        this.hints = hints;
        this.pool = pool;
        this.settings = settings;
    }

    /** Whether the name is that of a file under a device. */
    public boolean claims(FileName name) {
        return fileSystems.selects(LocalFileSystem.NAME, name);
    }

    /** Opens each rank's own file. Collective. */
    public Mono<Session> open(OpenCall call) {
        // Opens that involve no other rank need not take turns on their group.
        Member member = call.group().size() > 1 ? Member.of(call.group()) : Members.solo(() -> settings);
        return member.channel(call.loop()::executeFairly)
                .collective("open of local: files", step -> named(call, prepare(call, step)))
                .flatMap(prepared -> prepared.channel
                        .collective("open", step -> named(call, open(call, prepared, step)))
                        .doOnError(failure -> prepared.channel.close()));
    }

    public Mono<Hints> explain(OpenCall call) {
        return find(call.name(), null, true)
                .flatMap(target -> pool.run(target.primary.shelf()::requireDevice)
                        .then(Mono.defer(() -> opener.explain(call.about(target.resolved(call.name()))))));
    }

    public Mono<Void> delete(NameRequest request) {
        return find(request.name(), null, false)
                .flatMap(target -> new Retirement(target.primary, target.node.partners(null), pool)
                        .around(Mono.defer(() -> names.delete(new NameRequest(
                                target.resolved(request.name()), request.loop(), new Cancellation())))));
    }

    /** The name as a path under this process's device. */
    public Mono<FileName> resolve(FileName name, boolean followLastLink) {
        return find(name, null, followLastLink).map(target -> target.resolved(name));
    }

    public Mono<DeviceReport> survey() {
        return pool.call(() -> DeviceSurvey.of(
                settings, ownHost(), CoreChoice.of(settings, CoreChoice.pinnedCpu(), OptionalInt.empty())));
    }

    /** Changes nothing on any device, so that a rank with a bad name or map fails all before they begin. */
    private Mono<Prepared> prepare(OpenCall call, Call step) {
        call.checkModes();
        Channel channel = step.newChannel();
        Channel shared = step.size() > 1 ? channel : null;
        return find(call.name(), shared, true).zipWhen(target -> hints.get()).flatMap(found -> {
            Target target = found.getT1();
            boolean hinted = found.getT2()
                    .merge(
                            target.primary.path().toString(),
                            call.info(),
                            call.group().info(),
                            Info.empty())
                    .get(HintTable.HINTIO_PARTNER_COPY);
            target.node.serve(channel);
            return step.requireSame(Map.of(HintTable.HINTIO_PARTNER_COPY.name(), Boolean.toString(hinted)))
                    .then(Mono.fromSupplier(() -> new Prepared(
                            target,
                            new Protection(target.primary, target.node.partners(shared), call.modes(), hinted, pool),
                            channel)));
        });
    }

    private Mono<Session> open(OpenCall call, Prepared prepared, Call step) {
        Protection protection = prepared.protection;
        step.onFailure(protection.release());
        return protection
                .recover()
                // A restore may bring back the device on which another rank is about to mark its copy.
                .then(step.barrier())
                .then(protection.admit())
                .then(Mono.defer(() -> opener.open(call.about(prepared.target.resolved(call.name())))))
                .doOnNext(inner -> step.onFailure(Mono.defer(() -> inner.close(false))))
                .map(inner -> new LocalSession(inner, protection, prepared.channel));
    }

    private Mono<Target> find(FileName asked, @Nullable Channel group, boolean followLastLink) {
        return pool.call(() -> {
            // Throws if a setting excludes this file system.
            fileSystems.named(LocalFileSystem.NAME);
            Facts known = facts();
            HostName host = group == null
                    ? known.host
                    : HostName.of(group.hosts().names().get(group.rank()));
            OptionalInt rankOnNode = group == null
                    ? OptionalInt.empty()
                    : OptionalInt.of(group.hosts().rankOnNode(group.rank()));
            int core = CoreChoice.of(settings, known.pinnedCpu, rankOnNode).core();
            Path device = known.maps.local().deviceOf(host, core).directory();
            String given = asked.text()
                    .substring(asked.path() == null && asked.text().startsWith(PREFIX) ? PREFIX.length() : 0);
            LocalName name = LocalName.resolve(device, given, followLastLink);
            return new Target(
                    new LocalDevice(new Device(host, device), known.maps.pairs(), pool),
                    new Primary(new ReservedDirectory(device), name.path(), name.name()));
        });
    }

    /** The maps are read once, but a failure is not kept, so that a corrected file takes effect. */
    private synchronized Facts facts() throws IOException {
        if (facts == null) {
            facts = new Facts(DeviceMaps.read(settings), ownHost(), CoreChoice.pinnedCpu());
        }
        return facts;
    }

    private HostName ownHost() {
        return HostName.of(GroupSettings.hostName(settings));
    }

    private static <T> Mono<T> named(OpenCall call, Mono<T> work) {
        return work.onErrorMap(failure -> Failures.during("open", call.name().text(), failure));
    }
}
