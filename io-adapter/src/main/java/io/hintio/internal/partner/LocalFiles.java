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
import io.hintio.internal.mount.Location;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.Opener;
import io.hintio.internal.open.Session;
import io.hintio.internal.open.Site;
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
    private final Site site;
    private final Opener opener;
    private final BlockingPool pool;
    private final Settings settings;
    private final boolean forced;

    // Guarded by this, and only ever taken on the blocking pool.
    private @Nullable Facts facts;

    private record Facts(DeviceMaps maps, HostName host, OptionalInt pinnedCpu) {}

    private record Target(Node node, Primary primary) {
        OpenCall in(OpenCall call) {
            return new OpenCall(
                    call.name(), PREFIX + primary.path(), call.modes(), call.info(), call.loop(), call.group());
        }
    }

    private record Prepared(Target target, Protection protection, Channel channel) {}

    public LocalFiles(Site site, Opener opener) {
        this.site = site;
        this.opener = opener;
        this.pool = site.resources().blocking();
        this.settings = site.settings();
        this.forced = settings.variable("ROMIO_FSTYPE_FORCE")
                .filter(value -> value.strip().matches("(?i)" + PREFIX + "?"))
                .isPresent();
    }

    /** Whether the name is that of a file under a device. */
    public boolean claims(String name) {
        return name.startsWith(PREFIX)
                || (forced && site.fileSystems().all().stream().noneMatch(type -> name.startsWith(type.name() + ":")));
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
        // The file's directories need not exist yet, so the device answers for them.
        return find(call, null, true)
                .flatMap(target -> pool.run(target.primary.shelf()::requireDevice)
                        .then(site.locator()
                                .examine(
                                        PREFIX + target.primary.shelf().device().resolve(Shelf.NAME), false))
                        .flatMap(near -> {
                            Path path = target.primary.path();
                            return opener.explain(
                                    call, new Location(path, path, near.fileSystem(), near.volume(), true, false));
                        }));
    }

    public Mono<Void> delete(OpenCall call) {
        return find(call, null, false)
                .flatMap(target -> new Retirement(target.primary, target.node.partners(null), pool)
                        .around(opener.delete(target.in(call))));
    }

    public Mono<Path> resolve(OpenCall call) {
        return find(call, null, true).map(target -> target.primary.path());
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
        return find(call, shared, true).zipWhen(target -> site.hints()).flatMap(found -> {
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
                .then(Mono.defer(() -> opener.open(prepared.target.in(call))))
                .doOnNext(inner -> step.onFailure(Mono.defer(() -> inner.close(false))))
                .map(inner -> new LocalSession(inner, protection, prepared.channel));
    }

    private Mono<Target> find(OpenCall call, @Nullable Channel group, boolean followLastLink) {
        return pool.call(() -> {
            // Throws if a setting excludes this file system.
            site.locator().named(LocalFileSystem.NAME);
            Facts known = facts();
            HostName host = group == null
                    ? known.host
                    : HostName.of(group.hosts().names().get(group.rank()));
            OptionalInt rankOnNode = group == null
                    ? OptionalInt.empty()
                    : OptionalInt.of(group.hosts().rankOnNode(group.rank()));
            int core = CoreChoice.of(settings, known.pinnedCpu, rankOnNode).core();
            Path device = known.maps.local().deviceOf(host, core).directory();
            String given = call.target().substring(call.target().startsWith(PREFIX) ? PREFIX.length() : 0);
            LocalName name = LocalName.resolve(device, given, followLastLink);
            return new Target(
                    new Node(new Device(host, device), known.maps.pairs(), pool),
                    new Primary(new Shelf(device), name.path(), name.name()));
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
        return work.onErrorMap(failure -> Failures.during("open", call.name(), failure));
    }
}
