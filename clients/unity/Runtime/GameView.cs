#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Meydan.V1;

namespace Meydan
{
    /// <summary>How a stream stands. A game's is closed once it has ended.</summary>
    public enum Connection { Live, Reconnecting, Asleep, Closed }

    /// <summary>None in a game without throws, and pending until its end reveals the seed.</summary>
    public enum Fairness { None, Pending, Verified, Failed }

    /// <summary>A game as it stands. Do not change its messages.</summary>
    public sealed class GameView
    {
        internal GameView(Game game, GameState state, IReadOnlyList<GameEvent> events, Fairness throws, int restarts) =>
            (Game, State, Events, Throws, Restarts) = (game, state, events, throws, restarts);

        public Game Game { get; }

        public GameState State { get; }

        /// <summary>The whole log that leads to the state, less any kinds that a newer server has added.</summary>
        public IReadOnlyList<GameEvent> Events { get; }

        public Fairness Throws { get; }

        /// <summary>How many times the service has lost moves, so that the log had to be read again.</summary>
        public int Restarts { get; }

        public Outcome? Outcome => State.Outcome;

        /// <summary>Set while the session's player can throw or move.</summary>
        public Turn? MyTurn { get; internal set; }

        /// <summary>The players who are away, in a game that tracks presence.</summary>
        public IReadOnlyList<Absence> Absent { get; internal set; } = Array.Empty<Absence>();

        /// <summary>Set while the service is in maintenance. No clock runs, and an action waits until it is over.</summary>
        public Maintenance? Maintenance { get; internal set; }

        public Connection Connection { get; internal set; }

        /// <summary>Why it is reconnecting, or was closed before the end.</summary>
        public MeydanException? Error { get; internal set; }
    }

    public sealed class GameUpdate
    {
        internal GameUpdate(GameView view, GameView? last)
        {
            (View, Restarted) = (view, last != null && last.Restarts != view.Restarts);
            Events = view.Events.Skip(Restarted ? 0 : last?.Events.Count ?? 0).ToList();
        }

        public GameView View { get; }

        /// <summary>Those since the last update. In the first one, and after a restart, the whole log.</summary>
        public IReadOnlyList<GameEvent> Events { get; }

        /// <summary>The service lost moves. Drop what you made of earlier events.</summary>
        public bool Restarted { get; }
    }
}
