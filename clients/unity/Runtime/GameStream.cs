#nullable enable
using System;
using System.Diagnostics;
using System.Linq;
using System.Threading.Tasks;
using Meydan.V1;

namespace Meydan
{
    /// <summary>A game's stream and its player's actions: PlayGame, or WatchGame and calls where a proxy won't carry that.</summary>
    internal sealed class GameStream
    {
        /// <summary>It counts from the end of the WebSocket's handshake, and is well within a player's time to come back.</summary>
        private static readonly TimeSpan LongestWaitForPlay = TimeSpan.FromSeconds(2);

        private readonly Caller _caller;
        private PlaySocket? _socket;

        public GameStream(Caller caller) => (_caller, Pace) = (caller, new Pace(caller.Options.Silence, null));

        public Pace Pace { get; private set; }

        /// <summary>Of the latest action, or else of opening the stream.</summary>
        public TimeSpan RoundTrip { get; private set; }

        public async Task<Opened<WatchGameResponse>> Open(Link link, WatchGameRequest watch)
        {
            var (asked, firstLink) = (Pace.Heartbeat, link.Branch());
            var opened = await OpenAtPace(firstLink, watch);
            if (Pace.Heartbeat >= asked) return opened;
            // Only a stream shows the game's clock. It stays open meanwhile, so that the player stays present.
            using (firstLink.Scope) return await OpenAtPace(link, watch);
        }

        /// <summary>Sends it on the stream if that is open, and otherwise as a call. Gives the game's version after it.</summary>
        public Task<uint> Act(string requestId, PlayGameRequest request, TimeSpan? patience, Func<bool>? isStillWanted)
        {
            // After a try that an open stream has failed or left waiting, the others are calls, which may reach another replica.
            var isByCalls = false;
            async Task<uint> Send(Link link)
            {
                if (isByCalls || _socket is not { IsOpen: true }) return await Timed(() => Call(link, request));
                isByCalls = true;
                var answer = await Timed(() => _socket.Ask(requestId, request));
                isByCalls = answer != null;
                if (answer == null) throw new UnreachableException("the stream closed before its answer");
                return answer.Failure == null ? answer.Version : throw Failures.OfRequest(answer.Failure);
            }
            return _caller.Call(Send, patience, Pace.Limit, isStillWanted);
        }

        /// <summary>The request's one field is named after its RPC.</summary>
        private static Task<uint> Call(Link link, PlayGameRequest request) =>
            link.Call($"GameService/{request.KindCase}", request.ToJson().PropertyValues().First(), reply => (uint?)reply["state"]?["version"] ?? 0);

        /// <summary>A try that fails, or gets no answer, says nothing of the round trip.</summary>
        private async Task<T> Timed<T>(Func<Task<T>> work)
        {
            var stopwatch = Stopwatch.StartNew();
            var result = await work();
            if (result != null) RoundTrip = stopwatch.Elapsed;
            return result;
        }

        /// <summary>It then takes the pace that the stream's game calls for.</summary>
        private async Task<Opened<WatchGameResponse>> OpenAtPace(Link link, WatchGameRequest watch)
        {
            watch.Heartbeat = Pace.Heartbeat;
            var opened = await Timed(() => PlayOrWatch(link, watch));
            if (watch.PlayerId != "") Pace = new Pace(_caller.Options.Silence, opened.First.Game?.Clock);
            return opened;
        }

        private async Task<Opened<WatchGameResponse>> PlayOrWatch(Link link, WatchGameRequest watch)
        {
            var playing = link.Branch();
            var socket = new PlaySocket(playing, await playing.Connect("GameService/PlayGame"), watch);
            try
            {
                var first = await playing.Scope.Within(Times.Shorter(LongestWaitForPlay, _caller.Options.CallTimeout / 2), socket.NextUpdate());
                if (socket.IsOpen) _socket = socket;
                return new Opened<WatchGameResponse>(first, socket.NextUpdate);
            }
            catch (UnreachableException)
            {
                playing.Scope.Dispose();
                return await link.Stream("GameService/WatchGame", watch, WatchGameResponse.FromJson);
            }
        }
    }
}
