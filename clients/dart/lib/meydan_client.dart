/// A client of Meydan for players. Start with `MeydanClient`.
library;

export 'src/client.dart' show MeydanClient;
export 'src/exceptions.dart'
    show
        Code,
        ClosedException,
        DoubleTapException,
        MeydanException,
        NoTokenException,
        RefusedException,
        UnreachableException;
export 'src/game_list.dart' show GameList;
export 'src/json.dart' show ProtoMessage;
export 'src/messages.g.dart';
export 'src/session.dart' show GameSession;
export 'src/view.dart' show Connection, Fairness, GameUpdate, GameView;
