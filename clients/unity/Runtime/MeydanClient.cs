#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using Meydan.V1;
using Newtonsoft.Json.Linq;

namespace Meydan
{
    /// <summary>
    /// A way to the service, of which an app needs one. It connects when first used. Its methods may be called from any
    /// thread, and throw <see cref="MeydanException"/>, or OperationCanceledException for their own token.
    /// </summary>
    public sealed class MeydanClient : IDisposable
    {
        private readonly Caller _caller;
        private readonly Loop _loop;

        /// <summary>For https://HOST:PORT, or http:// in development.</summary>
        public MeydanClient(string url, ClientOptions? options = null)
        {
            var isUrl = Uri.TryCreate(url, UriKind.Absolute, out var parsed) && parsed.Scheme is "http" or "https";
            if (!isUrl) throw new ArgumentException("it must read like https://HOST:PORT", nameof(url));
            _caller = new Caller(parsed!, options ?? new ClientOptions());
            _loop = _caller.Loop;
        }

        /// <summary>Returns once the game's state has come. Without a player the session only watches.</summary>
        public Task<GameSession> JoinAsync(string gameId, string playerId = "", CancellationToken cancel = default) => _loop.RunAsync(async () =>
        {
            var watcher = new Watcher(_caller, gameId, playerId);
            await UnlessCancelled(watcher.Start(), cancel, () => watcher.Close(null));
            return new GameSession(_caller, watcher);
        });

        /// <summary>That player's running games, each time that they change. It has a stream while it is read.</summary>
        public IAsyncEnumerable<GameList> FollowPlayer(string playerId, CancellationToken cancel = default) =>
            Follow(new FollowGamesRequest { PlayerId = playerId }, cancel);

        /// <summary>The same for a group.</summary>
        public IAsyncEnumerable<GameList> FollowGroup(string group, CancellationToken cancel = default) =>
            Follow(new FollowGamesRequest { Group = group }, cancel);

        public Task<ListGamesResponse> ListGamesAsync(ListGamesRequest request) => Call("ListGames", request.ToJson(), ListGamesResponse.FromJson);

        public Task<ListEventsResponse> ListEventsAsync(ListEventsRequest request) => Call("ListEvents", request.ToJson(), ListEventsResponse.FromJson);

        /// <summary>The whole review of an ended game.</summary>
        public Task<ReviewGameResponse> ReviewAsync(string gameId, CancellationToken cancel = default) => _loop.RunAsync(async () =>
        {
            var reader = new ReviewReader(gameId, _caller.Options.Patience);
            using var scope = new Scope(_caller.Life);
            await UnlessCancelled(_caller.Stream(reader, scope), cancel, scope.Dispose);
            return reader.Review;
        });

        /// <summary>Closes the streams until <see cref="Wake"/>, so that the player counts as away and gets push. Joining and reviews wait.</summary>
        public void Sleep() => _loop.Run(_caller.Sleep);

        /// <summary>Resumes every stream and call at once, on a new connection. Also call it when the network has changed.</summary>
        public void Wake() => _loop.Run(_caller.Wake);

        /// <summary>Ends every session, stream, call and connection.</summary>
        public void Dispose() => _loop.Run(_caller.Life.Dispose);

        private Task<T> Call<T>(string method, JToken request, Func<JToken, T> read) =>
            _loop.RunAsync(() => _caller.Call(link => link.Call("GameService/" + method, request, read)));

        private async Task UnlessCancelled(Task work, CancellationToken cancel, Action stop)
        {
            using var listening = cancel.Register(() => _loop.Run(stop));
            try
            {
                await work;
            }
            catch (ClosedException) when (cancel.IsCancellationRequested)
            {
                throw new OperationCanceledException(cancel);
            }
        }

        private async IAsyncEnumerable<GameList> Follow(FollowGamesRequest request, [EnumeratorCancellation] CancellationToken cancel)
        {
            var follower = new Follower(_caller, request);
            _loop.Run(follower.Start);
            using var listening = cancel.Register(() => _loop.Run(follower.Stop));
            try
            {
                while (await _loop.RunAsync(follower.Next) is { } list) yield return list;
                cancel.ThrowIfCancellationRequested();
            }
            finally
            {
                _loop.Run(follower.Stop);
            }
        }
    }
}
