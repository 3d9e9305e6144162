#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using Meydan.V1;
using Newtonsoft.Json.Linq;

namespace Meydan
{
    /// <summary>One game, for a player or a spectator. An action returns once the view shows it, or throws a <see cref="MeydanException"/>.</summary>
    public sealed class GameSession : IDisposable
    {
        /// <summary>A stream that is this far behind an action's reply is opened again.</summary>
        private static readonly TimeSpan LongestCatchUp = TimeSpan.FromSeconds(2);

        private readonly Watcher _watcher;
        private readonly Caller _caller;
        private readonly Loop _loop;
        private readonly string _gameId, _playerId;
        private bool _isClosed;

        /// <summary>A premove waits for as long as it is this one.</summary>
        private Premove? _premove;

        internal GameSession(Caller caller, Watcher watcher)
        {
            (_caller, _loop, _watcher, _gameId, _playerId) = (caller, caller.Loop, watcher, watcher.GameId, watcher.PlayerId);
            watcher.Shown += view => Raise(() => Changed?.Invoke(view));
            watcher.Signaled += signal => Raise(() => Signaled?.Invoke(signal));
        }

        /// <summary>Each change of <see cref="View"/>, until the session or its client is disposed.</summary>
        public event Action<GameView>? Changed;

        /// <summary>Each signal, the player's own among them.</summary>
        public event Action<Signal>? Signaled;

        public GameView View => _watcher.View;

        /// <summary>
        /// For the current turn, its bank included. On the player's own, it is the time in which a move can still be made over
        /// this link. Null while no clock runs.
        /// </summary>
        public TimeSpan? TimeLeft => TimeLeftIn(View);

        /// <summary>
        /// Every event once and in order, and each change of the view. A slow reader gets more in one update. It ends with the
        /// game or the session, and throws a failure that trying again cannot mend.
        /// </summary>
        public async IAsyncEnumerable<GameUpdate> Updates([EnumeratorCancellation] CancellationToken cancel = default)
        {
            using var listening = cancel.Register(() => _loop.Run(_watcher.Changes.Announce));
            GameView? last = null;
            while (last?.Connection != Connection.Closed)
            {
                await _loop.RunAsync(() => _watcher.Changes.Until(() => View != last || cancel.IsCancellationRequested));
                cancel.ThrowIfCancellationRequested();
                var update = new GameUpdate(View, last);
                last = update.View;
                yield return update;
            }
            if (last.Error != null) throw last.Error;
        }

        /// <summary>
        /// Makes one of the turn's legal moves. While the last throw or move is on its way, and for 300 ms after it, this throws
        /// <see cref="DoubleTapException"/>. A program passes the state that it chose from, and is spared those 300 ms. A screen must not.
        /// </summary>
        public Task MoveAsync(Move move, GameState? chosenFrom = null) => Play(chosenFrom, (seen, thought) => Send(id => new PlayGameRequest
        {
            MakeMove = new()
            {
                GameId = _gameId,
                PlayerId = _playerId,
                RequestId = id,
                ExpectedVersion = seen.Version,
                ExpectedTag = seen.Tag,
                ThinkTime = thought,
                // A copy, since each try must be the same whatever the app does with its own.
                Move = Move.FromJson(move.ToJson()),
            },
        }));

        /// <summary>Throws with this session's entropy, and is guarded as <see cref="MoveAsync"/> is.</summary>
        public Task ThrowSticksAsync(GameState? chosenFrom = null) => Play(chosenFrom, async (seen, thought) =>
        {
            var check = _watcher.ThrowCheck;
            var reached = await Send(id => new PlayGameRequest
            {
                ThrowSticks = new()
                {
                    GameId = _gameId,
                    PlayerId = _playerId,
                    RequestId = id,
                    ExpectedVersion = seen.Version,
                    ExpectedTag = seen.Tag,
                    ThinkTime = thought,
                    Entropy = check.Entropy,
                },
            });
            check.FirstThrownAfter ??= seen.Version;
            return reached;
        });

        /// <summary>
        /// Makes that move as soon as the player has moves to choose from, which in Kös is after their throw. False if it was
        /// dropped: it was not among them, the game went on without the player, or it was cancelled or replaced.
        /// Within 300 ms of a tap, this throws <see cref="DoubleTapException"/>.
        /// </summary>
        public Task<bool> PremoveAsync(Move move) => _loop.RunAsync(async () =>
        {
            _watcher.Taps.CheckPremove();
            var chosen = move.ToJson();
            CancelPremove();
            var premove = _premove = new Premove(View, _playerId, _watcher.Taps.IsPlayingFrom(View.State));
            bool IsDropped() => _premove != premove || premove.IsOutdated(View);
            await _watcher.Changes.Until(() => IsDropped() || premove.IsDue(View));
            var isLegal = View.MyTurn?.LegalMoves.Any(legal => JToken.DeepEquals(legal.Move?.ToJson(), chosen)) ?? false;
            if (IsDropped() || !isLegal) return false;
            await MoveAsync(Move.FromJson(chosen), View.State);
            return true;
        });

        /// <summary>Drops a premove that has not been sent. So does a throw or move that fails.</summary>
        public void CancelPremove() => _loop.Run(() =>
        {
            _premove = null;
            _watcher.Changes.Announce();
        });

        /// <summary>
        /// Says that the position is only now before the player, as when its animation has ended. Their thinking otherwise
        /// counts from when the view showed it.
        /// </summary>
        public void StartThinking() => _loop.Run(_watcher.Thinking.Restart);

        /// <summary>Voids a game that has AllowAbort, before the player's side has moved.</summary>
        public Task AbortAsync() => Act(id => new() { AbortGame = new() { GameId = _gameId, PlayerId = _playerId, RequestId = id } });

        public Task ResignAsync() => Act(id => new() { Resign = new() { GameId = _gameId, PlayerId = _playerId, RequestId = id } });

        public Task OfferDrawAsync() => Act(id => new() { OfferDraw = new() { GameId = _gameId, PlayerId = _playerId, RequestId = id } });

        public Task AnswerDrawAsync(bool accept) =>
            Act(id => new() { AnswerDraw = new() { GameId = _gameId, PlayerId = _playerId, RequestId = id, Accept = accept } });

        /// <summary>Passes a number from 1 to 65535, such as an emote's, to the game's open streams. It is tried only once.</summary>
        public Task SendSignalAsync(uint code) => _loop.RunAsync(() =>
        {
            var request = new PlayGameRequest { SendSignal = new() { GameId = _gameId, PlayerId = _playerId, Code = code } };
            return _isClosed ? throw new ClosedException() : _watcher.GameStream.Act("", request, TimeSpan.Zero, null);
        });

        /// <summary>For a seat, from 1. Null without a bank.</summary>
        public TimeSpan? Bank(uint seat)
        {
            var view = View;
            if (view.State.Seats.ElementAtOrDefault((int)seat - 1) is not { Bank: { } bank } held) return null;
            // The deadline is then the limit's, and says nothing of the bank.
            var isLimited = held.OwnTurns == 0 && view.Game.Clock?.FirstMoveLimit < bank;
            return view.State.Turn?.Seat == seat && !isLimited ? Times.Shorter(bank, TimeLeftIn(view) ?? bank) : bank;
        }

        /// <summary>By the server's clock, as for an absence's deadline or the end of a pause. Zero once it has passed.</summary>
        public TimeSpan TimeUntil(DateTimeOffset time) => _watcher.Clock.Until(time);

        /// <summary>Leaves the game's stream. An action that is on its way goes on, but no longer waits for maintenance to end.</summary>
        public void Dispose() => _loop.Run(() =>
        {
            _isClosed = true;
            _watcher.Close(null);
        });

        /// <summary>In a step of its own, so that a handler that throws does not break the stream.</summary>
        private void Raise(Action raise) => _loop.Post(() =>
        {
            // What the handlers draw on may have been destroyed.
            if (!_isClosed && !_caller.Life.HasEnded) raise();
        });

        private TimeSpan? TimeLeftIn(GameView view)
        {
            if (view.Maintenance != null || view.State.Turn is not { Deadline: { } deadline } turn) return null;
            if (turn.PlayerId != _playerId) return TimeUntil(deadline);
            return Times.Longer(TimeUntil(deadline) - view.Uncovered(_watcher.GameStream.RoundTrip), TimeSpan.Zero);
        }

        private Task Play(GameState? chosenFrom, Func<GameState, TimeSpan, Task<uint>> send) => _loop.RunAsync(async () =>
        {
            var (from, mayHaveMoved) = (chosenFrom ?? View.State, true);
            _watcher.Taps.Begin(from, isTap: chosenFrom == null);
            try
            {
                var reached = await send(from, _watcher.Thinking.Elapsed);
                _watcher.SpendTurn(from);
                return await CatchUp(reached);
            }
            catch (MeydanException error)
            {
                mayHaveMoved = error.IsOutcomeUnknown;
                CancelPremove();
                throw;
            }
            finally
            {
                _watcher.Taps.End(from, mayHaveMoved);
            }
        });

        private Task Act(Func<string, PlayGameRequest> build) => _loop.RunAsync(async () => await CatchUp(await Send(build)));

        /// <summary>Gives the game's version after the action.</summary>
        private Task<uint> Send(Func<string, PlayGameRequest> build)
        {
            if (_isClosed) throw new ClosedException();
            var requestId = Guid.NewGuid().ToString();
            return _watcher.GameStream.Act(requestId, build(requestId), null, () => !_isClosed);
        }

        private async Task<bool> CatchUp(uint version)
        {
            if (await CatchesUpWith(version)) return true;
            _watcher.Reopen();
            return await CatchesUpWith(version);
        }

        private async Task<bool> CatchesUpWith(uint version)
        {
            bool IsShown() => View.State.Version >= version || View.Connection is Connection.Asleep or Connection.Closed;
            try
            {
                return await _caller.Life.Within(LongestCatchUp, _watcher.Changes.Until(IsShown));
            }
            catch (MeydanException)
            {
                return false;
            }
        }
    }
}
