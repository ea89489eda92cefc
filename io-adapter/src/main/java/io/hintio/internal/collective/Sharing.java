package io.hintio.internal.collective;

import static java.util.Objects.requireNonNull;

import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.group.internal.Codec;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.group.internal.HostShare;
import io.hintio.group.internal.MessageReader;
import io.hintio.group.internal.MessageWriter;
import io.hintio.internal.file.Resources;
import io.hintio.internal.memory.SharedMemory;
import io.hintio.internal.reactive.Adapter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import reactor.core.publisher.Mono;

/**
 * Gets the hosts' shared memory ready for one transfer. Each rank adds its {@link #offer} to the transfer's first
 * exchange, so memory that the group has kept costs no message. Making new memory takes two exchanges.
 */
final class Sharing {
    /** The offer of a rank that cannot use shared memory in this call. All ranks then use messages. */
    static final int NONE = -1;

    private static final Logger LOG = Logs.of(Sharing.class);
    private static final String USUAL_DIRECTORY = "/dev/shm";

    private static final Codec<Optional<SharedMemory.Address>> ADDRESS = Codec.<SharedMemory.Address>of(
                    (out, address) -> out.writeInt(address.process())
                            .writeInt(address.descriptor())
                            .writeString(address.name())
                            .writeInt(address.size()),
                    in -> new SharedMemory.Address(in.readInt(), in.readInt(), in.readString(), in.readInt()))
            .optional();

    private static final Codec<Integer> HOST = Codec.of(MessageWriter::writeInt, MessageReader::readInt);
    private static final Codec<Set<Integer>> HOSTS =
            Codec.of((out, hosts) -> out.writeList(hosts, HOST), in -> new HashSet<>(in.readList(HOST)));

    private final CollectiveCall call;
    private final Resources resources;
    private final List<Integer> aggregators;
    private final HostShare share;

    private boolean taken;
    private boolean used;
    private long chargedBytes;

    Sharing(CollectiveCall call, Resources resources, List<Integer> aggregators) {
        this.call = call;
        this.resources = resources;
        this.aggregators = aggregators;
        this.share = call.hostShare();
    }

    /** The largest wish of {@link Hub#bytesFor} that needs no new memory for this rank's sake, or {@link #NONE}. */
    int offer() {
        taken = call.hosts().someShareAHost() && share.take();
        if (!taken) {
            return NONE;
        }
        call.onSuccess(this::giveBack);
        call.onFailure(Mono.fromRunnable(() -> {
            if (used) {
                // Orders may be left in the mailboxes, and in a broken group a rank may still be copying.
                share.replace(null, !call.isBroken());
            }
            giveBack();
        }));
        if (!(share.held() instanceof HostMemories kept) || !kept.aggregators.equals(aggregators)) {
            return 0;
        }
        int own = kept.ownBytes();
        boolean canGrow = own > 0 && own <= kept.wantedBytes / 2 && affordable(kept.wantedBytes) >= 2 * own;
        return canGrow ? own : kept.wantedBytes;
    }

    /** Lets another file's transfer have the memory. */
    void giveBack() {
        if (taken) {
            taken = false;
            resources.buffers().countForeign(-chargedBytes);
            share.giveBack();
        }
    }

    /** Gives the memory, which is new if the least offer of all ranks is less than they want. Collective. */
    Mono<HostMemories> prepare(int leastOffer, int wantedBytes) {
        used = true;
        if (leastOffer >= wantedBytes) {
            return Mono.just((HostMemories) requireNonNull(share.held()));
        }
        HostMemories next = new HostMemories(call.hosts(), call.rank(), aggregators, wantedBytes);
        share.replace(next, true);
        int size = next.hubs.contains(call.rank()) ? next.mailboxBytes() + affordable(wantedBytes) : 0;
        Mono<Optional<SharedMemory.Address>> made =
                size == 0 ? Mono.just(Optional.empty()) : Adapter.onPool(resources.blocking(), () -> make(next, size));
        return made.flatMap(address -> call.allGather(address, ADDRESS))
                .flatMap(addresses -> Adapter.onPool(resources.blocking(), () -> attach(next, addresses)))
                .flatMap(own -> call.allReduce(own, HOSTS, Sharing::union))
                .doOnNext(next::settle)
                .thenReturn(next);
    }

    /** Charges the budget for as much of this hub's memory as it can spare until the call ends, and gives that size. */
    int charge(HostMemories memories, int wantedBytes) {
        int bytes = Math.min(memories.ownBytes(), affordable(wantedBytes));
        chargedBytes = (long) memories.mailboxBytes() + bytes;
        resources.buffers().countForeign(chargedBytes);
        return bytes;
    }

    /** At most half of what the budget can spare, since messages and holes need buffers too. */
    private int affordable(int wantedBytes) {
        int spare = resources.buffers().affordable((int) Math.min(2L * wantedBytes, 1 << 30));
        return Math.max(Hub.MIN_BYTES, Math.min(wantedBytes, spare / 2));
    }

    private Optional<SharedMemory.Address> make(HostMemories memories, int size) {
        try {
            String directory = share.directory();
            SharedMemory made = share.isInOneJvm()
                    ? SharedMemory.inThisJvm(size)
                    : SharedMemory.in(Path.of(directory.isEmpty() ? USUAL_DIRECTORY : directory), size);
            memories.own(made);
            return Optional.of(made.address());
        } catch (IOException | RuntimeException | OutOfMemoryError failure) {
            tellOf(failure);
            return Optional.empty();
        }
    }

    /** Gives this rank's host if it fails. */
    private Set<Integer> attach(HostMemories memories, List<Optional<SharedMemory.Address>> addresses) {
        int host = call.hosts().hostOf(call.rank());
        try {
            for (int hub : memories.hubs) {
                Optional<SharedMemory.Address> address = addresses.get(hub);
                if (address.isEmpty()) {
                    return Set.of(host);
                }
                memories.attached.add(SharedMemory.attach(address.get()));
            }
        } catch (IOException | OutOfMemoryError failure) {
            tellOf(failure);
            return Set.of(host);
        }
        return memories.hubs.isEmpty() && call.hosts().ranksOn(host).size() > 1 ? Set.of(host) : Set.of();
    }

    private void tellOf(Throwable failure) {
        String message = "rank {} has no shared memory, so its host uses messages: {}";
        if (share.directory().isEmpty()) {
            LOG.debug(message, call.rank(), failure.toString());
        } else {
            LOG.warn(message, call.rank(), Printable.of(failure.toString()));
        }
    }

    private static Set<Integer> union(Set<Integer> lower, Set<Integer> upper) {
        Set<Integer> both = new HashSet<>(lower);
        both.addAll(upper);
        return both;
    }
}
