import 'caller.dart';
import 'link.dart';
import 'messages.g.dart';

/// Gathers a review. One that breaks off is fetched again from its start.
class ReviewReader extends StreamReader<ReviewGameResponse> {
  ReviewReader(this._gameId, this.patience);

  final String _gameId;
  ReviewGameResponse review = const ReviewGameResponse();

  @override
  final Duration patience;

  @override
  Future<Opened<ReviewGameResponse>> open(Link link) =>
      link.stream('AnalysisService/ReviewGame', ReviewGameRequest(gameId: _gameId), ReviewGameResponse.fromJson);

  @override
  bool receive(ReviewGameResponse message, Link link, {required bool isFirst}) {
    review = ReviewGameResponse(moves: [if (!isFirst) ...review.moves, ...message.moves], seats: message.seats);
    return message.seats.isNotEmpty;
  }
}
