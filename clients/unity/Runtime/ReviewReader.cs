#nullable enable
using System;
using System.Threading.Tasks;
using Meydan.V1;

namespace Meydan
{
    /// <summary>Gathers a review. One that breaks off is fetched again from its start.</summary>
    internal sealed class ReviewReader : Reader<ReviewGameResponse>
    {
        private readonly string _gameId;

        public ReviewReader(string gameId, TimeSpan patience) => (_gameId, Patience) = (gameId, patience);

        public ReviewGameResponse Review { get; } = new();

        public override TimeSpan Patience { get; }

        public override Task<Opened<ReviewGameResponse>> Open(Link link) =>
            link.Stream("AnalysisService/ReviewGame", new ReviewGameRequest { GameId = _gameId }, ReviewGameResponse.FromJson);

        public override Task<bool> Receive(ReviewGameResponse message, Link link, bool isFirst)
        {
            if (isFirst) Review.Moves.Clear();
            Review.Moves.AddRange(message.Moves);
            Review.Seats = message.Seats;
            return Task.FromResult(message.Seats.Count > 0);
        }
    }
}
