package io.hintio.internal.partner;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.devices.Device;
import io.hintio.core.internal.devices.HostName;
import io.hintio.core.internal.devices.PairMap;
import io.hintio.group.internal.Channel;
import io.hintio.internal.runtime.BlockingPool;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One rank's place among the devices: its own, and the ways to those paired with it. */
record LocalDevice(Device device, PairMap pairs, BlockingPool pool) {
    /** Without a channel, only partners on this host can be reached. */
    List<Partner> partners(@Nullable Channel channel) {
        return pairs.partnersOf(device).stream()
                .map(holder -> partner(holder, channel))
                .toList();
    }

    /** Holds copies for the other ranks, on the device that the pairs give for theirs. */
    void serve(Channel channel) {
        channel.serve(CopyRequest.CODEC, CopyRequest.ANSWER, (rank, request) -> pool.call(() -> hold(request)));
    }

    private ByteBuffer hold(CopyRequest request) throws IOException {
        Path directory = pairs.matching(device.host(), request.owner())
                .orElseThrow(() -> new HintIOException(
                        ErrorClass.CONFIGURATION,
                        "the pairs on " + device.host() + " give " + request.owner()
                                + " no partner there; do the hosts read the same HINTIO_REMOTE_DEVICES?"));
        return CopyStore.serve(new Device(device.host(), directory), request);
    }

    private Partner partner(Device holder, @Nullable Channel channel) {
        if (holder.host().matches(device.host())) {
            return new Partner(device, holder, true, request -> pool.call(() -> CopyStore.serve(holder, request)));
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
