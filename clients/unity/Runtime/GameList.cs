#nullable enable
using System.Collections.Generic;
using Meydan.V1;

namespace Meydan
{
    public sealed class GameList
    {
        internal GameList(List<ListedGame> running, List<ListedGame> changed, List<string> gone, Connection connection, MeydanException? error) =>
            (Running, Changed, Gone, Connection, Error) = (running, changed, gone, connection, error);

        public IReadOnlyList<ListedGame> Running { get; }

        /// <summary>The games that have started, changed or ended since the last list.</summary>
        public IReadOnlyList<ListedGame> Changed { get; }

        /// <summary>The uids of games that can no longer be read, and so have left the list without an ending.</summary>
        public IReadOnlyList<string> Gone { get; }

        public Connection Connection { get; }

        /// <summary>Why it is reconnecting.</summary>
        public MeydanException? Error { get; }
    }
}
