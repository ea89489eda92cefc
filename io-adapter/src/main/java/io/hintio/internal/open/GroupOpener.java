package io.hintio.internal.open;

import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.internal.hints.HintFile;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.hints.SiteHints;
import io.hintio.core.internal.plan.Aggregators;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.group.internal.Call;
import io.hintio.group.internal.Codec;
import io.hintio.group.internal.Hosts;
import io.hintio.group.internal.Member;
import io.hintio.internal.collective.Team;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.StartedDriver;
import io.hintio.internal.runtime.Failures;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import reactor.core.publisher.Mono;

/**
 * Opens a file on a group of several ranks. They learn the hint file and the file system, compare what must agree, and
 * only then does the first aggregator touch the file. The others follow once it exists.
 */
public final class GroupOpener {
    private static final Logger LOG = Logs.of(GroupOpener.class);

    private final Site site;
    private final Opener opener;
    private volatile @Nullable SiteHints lastReceived;
    private volatile @Nullable Chosen lastChosen;

    /** Rank 0's hint file, and the file system: rank 0's, unless another rank sees one that needs locks. */
    private record Survey(Optional<HintFile> hintFile, String fileSystem, boolean needsLocks) {
        static final Codec<Optional<HintFile>> HINT_FILE = Codec.<HintFile>of(
                        (out, file) -> out.writeBytes(ByteBuffer.wrap(file.toBytes())), in -> {
                            ByteBuffer shared = in.readBytes();
                            byte[] own = new byte[shared.remaining()];
                            shared.get(own);
                            return HintFile.fromBytes(own);
                        })
                .optional();
        static final Codec<Survey> CODEC = Codec.of(
                (out, survey) -> HINT_FILE.write(
                        out.writeString(survey.fileSystem).writeBoolean(survey.needsLocks), survey.hintFile),
                in -> {
                    String fileSystem = in.readString();
                    boolean needsLocks = in.readBoolean();
                    return new Survey(HINT_FILE.read(in), fileSystem, needsLocks);
                });

        Survey with(Survey higher) {
            return higher.needsLocks && !needsLocks ? new Survey(hintFile, higher.fileSystem, true) : this;
        }
    }

    /** What the first rank found or made. {@code temporary} is the name of the sibling in mode REPLACE, or empty. */
    private record Prepared(String temporary, Info layout, long size) {
        static final Prepared NOTHING = new Prepared("", Info.empty(), 0);
        static final Codec<Prepared> CODEC = Codec.of(
                (out, prepared) -> out.writeString(prepared.temporary)
                        .writeMap(prepared.layout.asMap())
                        .writeLong(prepared.size),
                in -> new Prepared(in.readString(), Info.of(in.readMap()), in.readLong()));

        static Prepared by(SoloSession first) {
            Replacement replacement = first.replacement();
            return new Prepared(
                    replacement == null
                            ? ""
                            : replacement.temporary().getFileName().toString(),
                    first.layout(),
                    first.file().descriptors().buffered().sizeAtOpen());
        }
    }

    /** Choosing visits every rank, so ranks of one JVM, and one rank's many files, share the result. */
    private record Chosen(Hosts hosts, String configList, int nodes, Aggregators aggregators) {}

    public GroupOpener(Site site, Opener opener) {
        this.site = site;
        this.opener = opener;
    }

    public Mono<Session> open(OpenCall open) {
        return Member.of(open.group()).channel(open.loop()::executeFairly).collective("open", call -> {
            open.checkModes();
            Mono<Optional<HintFile>> hintFile = call.rank() == 0
                    ? site.hints().map(hints -> Optional.of(hints.file()))
                    : Mono.just(Optional.empty());
            return hintFile.flatMap(file -> site.locator()
                            .examine(open.target(), false)
                            .flatMap(location -> survey(call, open, file, location)))
                    .onErrorMap(Failures::of);
        });
    }

    private Mono<Session> survey(Call call, OpenCall open, Optional<HintFile> hintFile, Location seen) {
        Survey own =
                new Survey(hintFile, seen.fileSystem().name(), seen.fileSystem().locksEveryAccess());
        return call.allReduce(own, Survey.CODEC, Survey::with).flatMap(survey -> {
            Location location = survey.fileSystem.equals(own.fileSystem)
                    ? seen
                    : new Location(
                            seen.path(),
                            seen.target(),
                            site.locator().named(survey.fileSystem),
                            seen.volume(),
                            seen.examined(),
                            seen.linkFree());
            return parse(survey.hintFile.orElseThrow())
                    .map(siteHints -> Opener.merge(siteHints, location, open))
                    .flatMap(hints -> call.requireSame(terms(open, location, hints))
                            .then(Mono.defer(() -> openInTurn(call, open, location, hints))));
        });
    }

    private Mono<SiteHints> parse(HintFile file) {
        SiteHints known = lastReceived;
        return known != null && known.file().equals(file)
                ? Mono.just(known)
                : site.resources()
                        .blocking()
                        .call(() -> SiteHints.of(file, site.settings()))
                        .doOnNext(parsed -> lastReceived = parsed);
    }

    /** Hosts may mount one file system in different places, so only the last part of the path is compared. */
    private Map<String, String> terms(OpenCall open, Location location, MergedHints hints) {
        StartedDriver driver = opener.probe(open, location, hints).driver();
        Map<String, String> terms = new LinkedHashMap<>();
        terms.put("the file's name", String.valueOf(location.target().getFileName()));
        terms.put("the mode", new TreeSet<>(open.modes()).toString());
        terms.putAll(Team.mustAgree(hints, open.modes(), driver));
        return terms;
    }

    private Mono<Session> openInTurn(Call call, OpenCall open, Location location, MergedHints hints) {
        Aggregators aggregators = aggregators(call.hosts(), hints);
        int firstRank = aggregators.ranks().get(0);
        boolean othersWait = open.has(Mode.CREATE)
                || open.has(Mode.TRUNCATE)
                || open.has(Mode.REPLACE)
                || open.has(Mode.APPEND)
                || location.fileSystem().layouts().isPresent();
        if (call.rank() == firstRank) {
            return opener.openFirst(open, location, hints, call.size()).flatMap(first -> {
                call.onFailure(opener.abandon(first.file(), first.replacement()));
                Prepared prepared = Prepared.by(first);
                Mono<?> told = othersWait ? call.broadcast(firstRank, prepared, Prepared.CODEC) : Mono.empty();
                return told.then(
                        Mono.fromSupplier(() -> session(call, first.file(), location, aggregators, prepared, first)));
            });
        }
        boolean deferred =
                hints.get(HintTable.ROMIO_NO_INDEP_RW) && !aggregators.ranks().contains(call.rank());
        Mono<Prepared> heard =
                othersWait ? call.broadcast(firstRank, null, Prepared.CODEC) : Mono.just(Prepared.NOTHING);
        return heard.flatMap(prepared -> {
            Path path = prepared.temporary.isEmpty()
                    ? location.path()
                    : location.target().resolveSibling(prepared.temporary);
            return opener.openPrepared(open, location, hints, path, deferred).map(file -> {
                call.onFailure(opener.abandon(file, null));
                return session(call, file, location, aggregators, prepared, null);
            });
        });
    }

    private static Session session(
            Call call,
            OpenFile file,
            Location location,
            Aggregators aggregators,
            Prepared prepared,
            @Nullable SoloSession first) {
        file.setLayout(prepared.layout);
        Team team = new Team(call.newChannel(), file, aggregators.ranks(), prepared.size);
        return new GroupSession(file, location, team, aggregators, first);
    }

    private Aggregators aggregators(Hosts hosts, MergedHints hints) {
        String configList = hints.get(HintTable.CB_CONFIG_LIST);
        int nodes = hints.get(HintTable.CB_NODES);
        Chosen chosen = lastChosen;
        if (chosen == null
                || !chosen.hosts.equals(hosts)
                || !chosen.configList.equals(configList)
                || chosen.nodes != nodes) {
            chosen = new Chosen(hosts, configList, nodes, Aggregators.choose(hosts.names(), configList, nodes));
            lastChosen = chosen;
            chosen.aggregators.warning().map(Printable::of).ifPresent(warning -> LOG.warn("{}", warning));
        }
        return chosen.aggregators;
    }
}
