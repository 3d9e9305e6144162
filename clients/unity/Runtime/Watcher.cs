#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading.Tasks;
using Meydan.V1;
using Newtonsoft.Json.Linq;

namespace Meydan
{
    /// <summary>Keeps one game's view up to date from its stream, which is the only source of it.</summary>
    internal sealed class Watcher : Reader<WatchGameResponse>
    {
        private readonly Caller _caller;
        private readonly Scope _life;
        private readonly TaskCompletionSource<bool> _joined = Loop.Completion<bool>();
        private readonly List<GameEvent> _log = new();
        private volatile GameView? _view;
        private Scope? _reading;
        private Game? _game;
        private List<Absence> _absent = new();
        private Maintenance? _maintenance;
        private int _restarts;

        /// <summary>The state from which the service has taken a throw or move, which the stream may not have shown yet.</summary>
        private GameState? _spent;

        public Watcher(Caller caller, string gameId, string playerId) =>
            (_caller, _life, GameStream, GameId, PlayerId) = (caller, new Scope(caller.Life), new GameStream(caller), gameId, playerId);

        public event Action<GameView>? Shown;

        public event Action<Signal>? Signaled;

        public string GameId { get; }
        public string PlayerId { get; }
        public GameStream GameStream { get; }
        public ServerClock Clock { get; } = new();
        public ThrowCheck ThrowCheck { get; } = new();
        public TapGuard Taps { get; } = new();
        public Stopwatch Thinking { get; } = Stopwatch.StartNew();
        public Changes Changes { get; } = new();
        public GameView View => _view!;
        public override TimeSpan Patience => _view == null ? _caller.Options.Patience : Times.Forever;
        public override TimeSpan QuickLimit => GameStream.Pace.Limit;

        /// <summary>Returns when the game's state first comes.</summary>
        public Task Start()
        {
            _ = Run();
            return _joined.Task;
        }

        public void Reopen() => _reading?.Dispose();

        public void Close(MeydanException? error)
        {
            _joined.TrySetException(error ?? new ClosedException());
            ShowConnection(Connection.Closed, error);
            _life.Dispose();
        }

        public void SpendTurn(GameState state)
        {
            _spent = state;
            if (View.State.Version == state.Version) Show(View, View.Connection, View.Error);
        }

        public override Task<Opened<WatchGameResponse>> Open(Link link)
        {
            var last = _log.LastOrDefault() ?? new GameEvent();
            return GameStream.Open(link, new WatchGameRequest { GameId = GameId, PlayerId = PlayerId, AfterVersion = last.Version, AfterTag = last.Tag });
        }

        public override Task<bool> Receive(WatchGameResponse message, Link link, bool isFirst)
        {
            if (message.ServerTime is { } time) Clock.Hear(time, isFirst);
            // The seed's hash binds the service only as it was first seen.
            var game = _game ??= message.Game ?? throw new UnreachableException("the stream began without its game");
            if ((message.Game ?? game).Uid != game.Uid)
            {
                throw new RefusedException(ErrorReason.GameNotFound, Code.NotFound, "the game is gone, and its id now names another");
            }
            _log.AddRange(message.Events);
            if (message.Events.Any(happened => happened.RestartsThinking(message.State))) Thinking.Restart();
            message.Signals.ForEach(signal => Signaled?.Invoke(signal));
            if (isFirst || message.Presence != null) _absent = message.Presence?.Absent ?? new();
            var isMaintenanceNew = !JToken.DeepEquals(message.Maintenance?.ToJson(), _maintenance?.ToJson());
            _maintenance = message.Maintenance;
            if (message.State is { } state)
            {
                Taps.See(state);
                var events = _log.FindAll(happened => happened.KindCase != GameEvent.KindOneofCase.None);
                var position = new GameView(game, state, events, ThrowCheck.Judge(game, state, events), _restarts);
                Show(position, state.Outcome == null ? Connection.Live : Connection.Closed, null);
            }
            else if (_view != null && (message.Presence != null || isMaintenanceNew))
            {
                Show(View, View.Connection, View.Error);
            }
            return Task.FromResult(message.State?.Outcome != null);
        }

        public override void ShowConnection(Connection connection, MeydanException? error)
        {
            if (_view != null) Show(View, connection, error);
        }

        private async Task Run()
        {
            while (!_life.HasEnded && !_caller.Life.HasEnded)
            {
                try
                {
                    await _caller.Stream(this, _reading = new Scope(_life));
                    break;
                }
                catch (ClosedException)
                {
                    // It is to be opened again, unless the app has closed it.
                }
                catch (MeydanException error) when (error.IsFor(ErrorReason.HistoryChanged) && _log.Count > 0)
                {
                    _log.Clear();
                    (_spent, ThrowCheck.FirstThrownAfter) = (null, null);
                    if (_view != null) _restarts++;
                    ShowConnection(Connection.Reconnecting, error);
                }
                catch (Exception error)
                {
                    Close(MeydanException.Of(error));
                }
            }
            Close(null);
        }

        /// <summary>The position gives the game, its state and what led to that.</summary>
        private void Show(GameView position, Connection connection, MeydanException? error)
        {
            if (_view?.Connection == Connection.Closed) return;
            var state = position.State;
            var isSpent = _spent?.Version == state.Version && _spent.Tag == state.Tag;
            var canPlay = PlayerId != "" && state.PausedUntil == null && connection != Connection.Closed && !isSpent;
            _view = new GameView(position.Game, state, position.Events, position.Throws, position.Restarts)
            {
                MyTurn = canPlay && state.Turn?.PlayerId == PlayerId ? state.Turn : null,
                Absent = state.Outcome == null ? _absent : new(),
                Maintenance = state.Outcome == null ? _maintenance : null,
                Connection = connection,
                Error = error,
            };
            _joined.TrySetResult(true);
            Shown?.Invoke(View);
            Changes.Announce();
        }
    }
}
