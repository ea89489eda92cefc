package io.hintio.internal.collective;

import static java.util.Objects.requireNonNull;

import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.internal.hints.HintFile;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.SiteHints;
import io.hintio.core.internal.plan.Aggregators;
import io.hintio.group.Group;
import io.hintio.group.internal.Codec;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.group.internal.Member;
import io.hintio.group.internal.MessageWriter;
import io.hintio.internal.file.WriteSieving;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.HintSource;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.StartedDriver;
import io.hintio.internal.mount.Trait;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.OpenPlan;
import io.hintio.internal.open.Opener;
import io.hintio.internal.open.Session;
import io.hintio.internal.open.SoloSession;
import io.hintio.internal.reactive.Adapter;
import io.hintio.internal.reactive.Loop;
import io.hintio.internal.reactive.LoopFile;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.DriverFile;
import io.hintio.spi.Volume;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * One rank's part in a group's open. First the ranks share rank 0's hint file, settle on one file system's rules, and
 * check that their names, modes and hints agree. Usually each rank can guess all that from its last open, and one
 * exchange shows that the guesses are equal. Then the first aggregator, called the first rank here, opens or
 * creates the file. It tells the others which file it got, and they open that one.
 */
public final class GroupOpen {
    private final Parts parts;
    private final OpenCall open;
    private final Loop loop;
    private final CollectiveCall call;

    // Set by agree.
    private String commonFileSystem = "";

    // Set by followFirstRank.
    private @Nullable Aggregators aggregators;
    private @Nullable FirstFile heard;

    /** What all group opens of one {@code HintIO} share. */
    public record Parts(Opener opener, Locator locator, HintSource hints, AggregatorChoice aggregators) {}

    /**
     * The hint file and the file system's rules that all ranks use for this open.
     *
     * @param hintFile the hint file that rank 0 read
     * @param fileSystem the file system of the lowest rank that reaches the file through a mount. If another rank sees
     *     one that needs a lock for every access, that one wins. Empty if no rank uses a mount.
     * @param localLocks why the locks of some rank's mount work only within its host; empty if all work across hosts
     */
    private record Rules(Optional<HintFile> hintFile, String fileSystem, boolean needsLocks, String localLocks) {
        static final Codec<Optional<HintFile>> HINT_FILE = Codec.<HintFile>of(
                        (out, file) -> Codec.BYTES.write(out, file.toBytes()),
                        in -> HintFile.fromBytes(Codec.BYTES.read(in)))
                .optional();

        static final Codec<Rules> CODEC = Codec.of(
                (out, rules) -> {
                    HINT_FILE.write(out, rules.hintFile);
                    out.writeString(rules.fileSystem)
                            .writeBoolean(rules.needsLocks)
                            .writeString(rules.localLocks);
                },
                in -> new Rules(HINT_FILE.read(in), in.readString(), in.readBoolean(), in.readString()));

        static Rules of(Optional<HintFile> hintFile, Location seen) {
            boolean mounted = isMounted(seen);
            return new Rules(
                    hintFile,
                    mounted ? seen.fileSystem().name() : "",
                    mounted && seen.fileSystem().locksEveryAccess(),
                    seen.mount().trust().localLocks());
        }

        Rules with(Rules higher) {
            return new Rules(
                    hintFile,
                    fileSystem.isEmpty() || (higher.needsLocks && !needsLocks) ? higher.fileSystem : fileSystem,
                    needsLocks || higher.needsLocks,
                    localLocks.isEmpty() ? higher.localLocks : localLocks);
        }
    }

    /**
     * The file that the first rank found or made.
     *
     * @param temporary the name of the temporary file in mode {@code REPLACE}, or empty
     * @param numbering the scope in which the inode number is valid. A rank compares inode numbers only if its own
     *     scope is the same. Empty if the number is unknown.
     */
    private record FirstFile(String temporary, Info layout, long size, String numbering, long inode) {
        static final Codec<FirstFile> CODEC = Codec.of(
                (out, file) -> out.writeString(file.temporary)
                        .writeMap(file.layout.asMap())
                        .writeLong(file.size)
                        .writeString(file.numbering)
                        .writeLong(file.inode),
                in -> new FirstFile(
                        in.readString(), Info.of(in.readMap()), in.readLong(), in.readString(), in.readLong()));
    }

    /**
     * What one rank knows before it has heard from the others.
     *
     * @param hintFile only on rank 0
     * @param guess the plan if all ranks see what this one does, and the hint file is that of its last open
     * @param terms all that the guess rests on or that must agree; empty without a guess
     */
    private record Survey(
            Location seen,
            Optional<HintFile> hintFile,
            @Nullable OpenPlan guess,
            ByteBuffer terms) {}

    private GroupOpen(Parts parts, OpenCall open, Loop loop, CollectiveCall call) {
        this.parts = parts;
        this.open = open;
        this.loop = loop;
        this.call = call;
    }

    /** The subscriber must not cancel, because a descriptor that arrived afterwards would never be closed. */
    public static Mono<Session> run(Parts parts, OpenCall open, Group group, Loop loop) {
        return Member.of(group)
                .channel(loop::executeFairly)
                .collective("open", call -> new GroupOpen(parts, open, loop, call).run());
    }

    /**
     * Unlike a single caller, a rank checks first whether the name is a link, because it cannot repeat the collective
     * steps without the others.
     */
    private Mono<Session> run() {
        Opener.check(open);
        return Adapter.toTheEnd(this::survey)
                .flatMap(survey -> call.allSame(survey.terms).flatMap(same -> agree(survey, same)))
                .flatMap(plan -> parts.aggregators
                        .choose(call, commonFileSystem, plan)
                        .flatMap(chosen -> followFirstRank(plan, chosen)))
                .flatMap(plan -> Adapter.toTheEnd(caller ->
                        parts.opener.reach(plan, call.size(), call.hosts().count(), caller)))
                .flatMap(this::join)
                .onErrorMap(Failures::of);
    }

    private Survey survey(Caller caller) {
        Optional<HintFile> hintFile =
                call.rank() == 0 ? Optional.of(parts.hints.get(caller).file()) : Optional.empty();
        Location seen = parts.locator.examine(open.name(), caller);
        SiteHints site = parts.hints.lastParsed();
        if (site != null && hintFile.orElse(site.file()).equals(site.file())) {
            Rules rules = Rules.of(Optional.of(site.file()), seen);
            try {
                OpenPlan guess = plan(seen, rules, site);
                return new Survey(seen, hintFile, guess, encodeTerms(guess, rules));
            } catch (HintIOException refused) {
                // The true hint file may allow what the last one refuses. If not, the error comes again.
                return new Survey(seen, hintFile, null, ByteBuffer.allocate(0));
            }
        }
        return new Survey(seen, hintFile, null, ByteBuffer.allocate(0));
    }

    /** Gives the plan that all ranks have agreed on. */
    private Mono<OpenPlan> agree(Survey survey, boolean guessesAreEqual) {
        Rules own = Rules.of(survey.hintFile, survey.seen);
        if (guessesAreEqual) {
            commonFileSystem = own.fileSystem;
            return Mono.just(requireNonNull(survey.guess));
        }
        return call.allReduce(own, Rules.CODEC, Rules::with)
                .doOnNext(rules -> commonFileSystem = rules.fileSystem)
                .flatMap(rules -> Adapter.toTheEnd(caller -> parts.hints.parse(rules.hintFile.orElseThrow(), caller))
                        .map(site -> plan(survey.seen, rules, site)))
                .delayUntil(plan -> call.requireSame(terms(plan)));
    }

    private OpenPlan plan(Location seen, Rules rules, SiteHints site) {
        Location common =
                isMounted(seen) ? seen.under(parts.locator.fileSystems().named(rules.fileSystem)) : seen;
        return OpenPlan.of(open, common, site, rules.localLocks);
    }

    /** A rank without a mount keeps its own file system, since that also selects its only driver. */
    private static boolean isMounted(Location seen) {
        return seen.fileSystem().onlyDriver().isEmpty();
    }

    /** The rules and the {@link #terms}, in a form that is quick to compare but cannot tell where they differ. */
    private ByteBuffer encodeTerms(OpenPlan plan, Rules rules) {
        MessageWriter out = new MessageWriter();
        Rules.CODEC.write(out, rules);
        out.writeString(String.valueOf(plan.location().target().getFileName()))
                .writeString(plan.hints().agreedText())
                .writeBoolean(WriteSieving.isWanted(plan.hints(), open.modes()))
                .writeBoolean(Team.hasLocks(
                        parts.opener.choose(plan).driver(), plan.location().fileSystem()));
        for (Mode mode : Mode.values()) {
            out.writeBoolean(open.has(mode));
        }
        return out.toBuffer();
    }

    /** Gives the plan once this rank may touch the file. */
    private Mono<OpenPlan> followFirstRank(OpenPlan plan, Aggregators chosen) {
        aggregators = chosen;
        int firstRank = chosen.ranks().get(0);
        if (call.rank() == firstRank) {
            return Mono.just(plan);
        }
        boolean deferred =
                plan.hints().get(HintTable.ROMIO_NO_INDEP_RW) && !chosen.ranks().contains(call.rank());
        return call.broadcast(firstRank, null, FirstFile.CODEC).map(first -> {
            heard = first;
            Location location = plan.location();
            OptionalLong inode =
                    first.numbering.equals(numbering(location)) ? OptionalLong.of(first.inode) : OptionalLong.empty();
            Path path = first.temporary.isEmpty()
                    ? location.path()
                    : location.target().resolveSibling(first.temporary);
            return plan.following(new OpenPlan.Following(firstRank, inode, deferred), path);
        });
    }

    /**
     * The things that all ranks must agree on. Of the path, only the last component is among them, because hosts may
     * mount one file system in different places.
     */
    private Map<String, String> terms(OpenPlan plan) {
        StartedDriver driver = parts.opener.choose(plan).driver();
        Map<String, String> terms = new LinkedHashMap<>();
        terms.put("the file's name", String.valueOf(plan.location().target().getFileName()));
        terms.put("the mode", new TreeSet<>(plan.call().modes()).toString());
        terms.putAll(Team.mustAgree(
                plan.hints(), plan.call().modes(), driver, plan.location().fileSystem()));
        return terms;
    }

    /**
     * Names the scope in which this rank's inode numbers are valid. Where a server assigns them, that is every client
     * of the file system. Otherwise it is one device on one host.
     */
    private String numbering(Location location) {
        Volume volume = location.volume();
        return location.mount().trust().has(Trait.SHARES_INODE_NUMBERS)
                ? volume.type()
                : call.hosts().names().get(call.rank()) + " " + volume.device();
    }

    /** Makes this rank's open file the one that the caller gets. If that fails, it closes the file. */
    private Mono<Session> join(SoloSession own) {
        call.onFailure(Adapter.ofCallback(then -> own.afterSettling(own::undoOpen, then)));
        if (heard != null) {
            return Mono.just(session(own, heard, false));
        }
        DriverFile descriptor = own.file().descriptors().buffered();
        FirstFile file = new FirstFile(
                own.replaces() ? own.content().getFileName().toString() : "",
                own.file().layout(),
                descriptor.sizeAtOpen(),
                descriptor.identity().isPresent() ? numbering(own.file().spec().location()) : "",
                descriptor.identity().map(FileInfo.Identity::inode).orElse(0L));
        return call.broadcast(call.rank(), file, FirstFile.CODEC).map(told -> session(own, file, true));
    }

    private Session session(SoloSession own, FirstFile file, boolean first) {
        Aggregators chosen = requireNonNull(aggregators);
        own.file().setLayout(file.layout);
        Team team = new Team(call.newChannel(), LoopFile.of(own.file(), loop), chosen.ranks(), file.size);
        return new GroupSession(own, team, chosen, first);
    }
}
