#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Meydan.V1;

namespace Meydan
{
    /// <summary>Keeps a list of games up to date. A slow reader gets all that it missed in one list.</summary>
    internal sealed class Follower : Reader<FollowGamesResponse>
    {
        private readonly Caller _caller;
        private readonly FollowGamesRequest _request;
        private readonly Changes _changes = new();

        /// <summary>By uid.</summary>
        private readonly Dictionary<string, ListedGame> _running = new(), _changed = new();
        private readonly List<string> _gone = new();

        /// <summary>A new stream says nothing of the games that ended before it opened.</summary>
        private readonly HashSet<string> _unconfirmed = new();
        private Connection _connection = Connection.Reconnecting;
        private MeydanException? _error;
        private bool _hasNews;
        private Scope? _reading;

        public Follower(Caller caller, FollowGamesRequest request) => (_caller, _request) = (caller, request);

        public async void Start()
        {
            try
            {
                await _caller.Stream(this, _reading = new Scope(_caller.Life));
            }
            catch (Exception error)
            {
                ShowConnection(Connection.Closed, MeydanException.Of(error));
            }
        }

        public void Stop() => _reading?.Dispose();

        /// <summary>Null once the app has stopped it.</summary>
        public async Task<GameList?> Next()
        {
            await _changes.Until(() => _hasNews);
            if (_connection == Connection.Closed) return _error is ClosedException ? null : throw _error!;
            var running = _running.Values.OrderBy(listed => listed.Game!.CreateTime).ToList();
            var list = new GameList(running, _changed.Values.ToList(), _gone.ToList(), _connection, _error);
            _changed.Clear();
            _gone.Clear();
            _hasNews = false;
            return list;
        }

        public override Task<Opened<FollowGamesResponse>> Open(Link link) =>
            link.Stream("GameService/FollowGames", _request, FollowGamesResponse.FromJson);

        public override async Task<bool> Receive(FollowGamesResponse message, Link link, bool isFirst)
        {
            if (isFirst) _unconfirmed.UnionWith(_running.Keys);
            message.Games.ForEach(Note);
            if (!message.CaughtUp) return false;
            await LookUpUnconfirmed(link);
            if (_connection != Connection.Live || _changed.Count > 0 || _gone.Count > 0) ShowConnection(Connection.Live, null);
            return false;
        }

        public override void ShowConnection(Connection connection, MeydanException? error)
        {
            (_connection, _error, _hasNews) = (connection, error, true);
            _changes.Announce();
        }

        private void Note(ListedGame listed)
        {
            var (uid, state) = (listed.Game!.Uid, listed.State!);
            _unconfirmed.Remove(uid);
            if (_running.TryGetValue(uid, out var known) && (known.State!.Version, known.State.Tag) == (state.Version, state.Tag)) return;
            _changed[uid] = listed;
            var belongs = _request.Group != null || state.Seats.Any(seat => seat.Occupant?.PlayerId == _request.PlayerId);
            if (state.Outcome == null && belongs) _running[uid] = listed;
            else _running.Remove(uid);
        }

        /// <summary>One try, so that the list is not held up. What is left waits for the next message.</summary>
        private async Task LookUpUnconfirmed(Link link)
        {
            foreach (var uid in _unconfirmed.ToList())
            {
                var (request, lookup) = (new GetStateRequest { GameId = _running[uid].Game!.GameId }, link.Branch());
                using var scope = lookup.Scope;
                try
                {
                    // The reply has the fields of a listed game.
                    var finding = lookup.Call("GameService/GetState", request.ToJson(), ListedGame.FromJson);
                    var found = await scope.Within(_caller.Options.CallTimeout, finding);
                    if (found.Game?.Uid == uid) Note(found);
                }
                catch (MeydanException error) when (error is not ClosedException)
                {
                    if (error.MayPass || error.RefusesToken) return;
                }
                if (!_unconfirmed.Remove(uid)) continue;
                _running.Remove(uid);
                _gone.Add(uid);
            }
        }
    }
}
