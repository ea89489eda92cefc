package io.hintio.internal.partner;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.devices.Device;
import io.hintio.core.internal.devices.HostName;
import io.hintio.core.internal.devices.PairMap;
import io.hintio.group.internal.Channel;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The device of one rank, and the means to reach its partners. */
record LocalDevice(Device device, PairMap pairs, Storage storage) {
    /** The device's partners. Those on other hosts can be reached only through a group's channel. */
    List<Partner> partners(@Nullable Channel channel) {
        return pairs.partnersOf(device).stream()
                .map(holder -> partner(holder, channel))
                .toList();
    }

    /** The names of the files that have a seal on this device or a copy on this host. A name may come twice. */
    Flux<String> protectedNames() {
        Flux<CopyHeader> copies = Flux.fromIterable(pairs.partnersOf(device))
                .filter(holder -> holder.host().matches(device.host()))
                .concatMap(holder -> new ReservedDirectory(storage, holder.directory())
                        .copies()
                        .filter(copy -> copy.owner().equals(CopyStore.ownerName(device, holder)))
                        // A partner that cannot be read must not keep the files from being deleted, just as in the
                        // delete of a single file.
                        .onErrorComplete());
        return reserved().seals().concatWith(copies).map(CopyHeader::name);
    }

    Primary primary(String name) {
        return new Primary(reserved(), device.directory().resolve(name), name);
    }

    private ReservedDirectory reserved() {
        return new ReservedDirectory(storage, device.directory());
    }

    /**
     * Answers other ranks' requests about their copies. A rank's copies are kept on the device of this host that is
     * paired with that rank's device.
     */
    void serve(Channel channel) {
        channel.serve(CopyRequest.CODEC, CopyRequest.ANSWER, (rank, request) -> Mono.defer(() -> hold(request)));
    }

    private Mono<ByteBuffer> hold(CopyRequest request) {
        Path directory = pairs.matching(device.host(), request.owner())
                .orElseThrow(() -> new HintIOException(
                        ErrorClass.CONFIGURATION,
                        "the pairs on " + device.host() + " give " + request.owner()
                                + " no partner there; do the hosts read the same HINTIO_REMOTE_DEVICES?"));
        return CopyStore.serve(storage, new Device(device.host(), directory), request);
    }

    private Partner partner(Device holder, @Nullable Channel channel) {
        if (holder.host().matches(device.host())) {
            return new Partner(device, holder, true, request -> CopyStore.serve(storage, holder, request));
        }
        List<String> hosts = channel == null ? List.of() : channel.hosts().names();
        int[] ranks = IntStream.range(0, hosts.size())
                .filter(rank -> HostName.of(hosts.get(rank)).matches(holder.host()))
                .toArray();
        if (channel == null || ranks.length == 0) {
            return Partner.outOfReach(device, holder);
        }
        // The ranks of one host spread their copies over the ranks of the other.
        int rank = ranks[channel.hosts().rankOnNode(channel.rank()) % ranks.length];
        return new Partner(
                device, holder, true, request -> channel.ask(rank, request, CopyRequest.CODEC, CopyRequest.ANSWER));
    }
}
