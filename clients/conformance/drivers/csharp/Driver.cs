// Puts the C# library under the conformance suite. clients/README.md has the protocol.
// Like a Unity game it has one main thread, on which each callback must come. Its language is Turkish, which
// has its own capital of i and its own decimal point.

using System.Collections.Concurrent;
using System.Diagnostics;
using System.Globalization;
using System.Text.RegularExpressions;
using System.Threading.Channels;
using Meydan;
using Meydan.V1;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

CultureInfo.DefaultThreadCurrentCulture = new CultureInfo("tr-TR");
var mainThread = new MainThread();
var answers = Channel.CreateUnbounded<string?>();
var sinceShown = Stopwatch.StartNew();
var isLeft = false;
MeydanClient client = null!;
GameSession session = null!;

new Thread(() =>
{
    while (Console.ReadLine() is { } line) mainThread.Post(_ => Obey(JObject.Parse(line)), null);
    mainThread.Post(_ => Environment.Exit(0), null);
}).Start();
mainThread.Run();

async void Obey(JObject command)
{
    try
    {
        Say(new { id = command["id"], value = await Run(command) });
    }
    catch (MeydanException error)
    {
        Say(new { id = command["id"], error = DescribeError(error) });
    }
}

void Say(object message)
{
    if (Environment.CurrentManagedThreadId != mainThread.Id) Environment.FailFast("called back on another thread");
    Console.WriteLine(JsonConvert.SerializeObject(message));
}

async Task<object?> Run(JObject command)
{
    string Text(string name) => (string?)command[name] ?? "";
    TimeSpan? Millis(string name) => (double?)command[name] is { } millis ? TimeSpan.FromMilliseconds(millis) : null;
    switch (Text("do"))
    {
        case "connect":
            var options = new ClientOptions { Token = AskForToken };
            options.CallTimeout = Millis("callTimeoutMs") ?? options.CallTimeout;
            options.Patience = Millis("patienceMs") ?? options.Patience;
            options.Silence = Millis("silenceMs") ?? options.Silence;
            client = new MeydanClient(Text("url"), options);
            break;
        case "answer": answers.Writer.TryWrite((string?)command["value"]); break;
        case "join":
            session = await client.JoinAsync(Text("game"), Text("player"));
            isLeft = false;
            session.Changed += _ => Trace.Assert(!isLeft && Environment.CurrentManagedThreadId == mainThread.Id);
            session.Signaled += signal => Say(new { signal = new[] { signal.Seat, signal.Code } });
            Report(session.Updates(), update => new { update = DescribeUpdate(update) });
            break;
        case "play": await Play(); break;
        case "think": return await Think(Millis("forMs"), Millis("untilMsLeft"));
        case "tap":
            foreach (var pit in command["pits"]!) await session.MoveAsync(MoveIn(new JObject { ["pit"] = pit }));
            break;
        case "premove": return await session.PremoveAsync(MoveIn(command));
        case "tapAndPremove":
            _ = session.MoveAsync(MoveIn(command));
            return await session.PremoveAsync(MoveIn(command));
        case "cancelPremove": session.CancelPremove(); break;
        case "startThinking": session.StartThinking(); break;
        case "signal": await session.SendSignalAsync((uint)command["code"]!); break;
        case "abort": await session.AbortAsync(); break;
        case "resign": await session.ResignAsync(); break;
        case "offerDraw": await session.OfferDrawAsync(); break;
        case "answerDraw": await session.AnswerDrawAsync((bool)command["accept"]!); break;
        case "clocks":
            return new
            {
                timeLeftMs = session.TimeLeft?.TotalMilliseconds,
                banksMs = new[] { session.Bank(1)?.TotalMilliseconds, session.Bank(2)?.TotalMilliseconds },
                absenceMs = session.View.Absent.FirstOrDefault()?.Deadline is { } time ? session.TimeUntil(time).TotalMilliseconds : (double?)null,
            };
        case "follow": Report(client.FollowPlayer(Text("player")), list => new { list = DescribeList(list) }); break;
        case "review": return (await client.ReviewAsync(Text("game"))).Moves.Count;
        case "sleep": client.Sleep(); break;
        case "wake":
            // What another thread has asked for just before must not overtake it.
            Task.Run(client.Sleep).Wait();
            client.Wake();
            break;
        case "leave": session.Dispose(); isLeft = true; break;
        case "close": client.Dispose(); isLeft = true; break;
        default: throw new ArgumentException($"there is no command {Text("do")}");
    }
    return null;
}

async Task<string> AskForToken()
{
    Say(new { ask = new { token = true } });
    return await answers.Reader.ReadAsync() ?? throw new IOException("offline");
}

Move MoveIn(JObject command) => command["pit"] is { } pit
    ? new() { Mangala = new() { Pit = (uint)pit } }
    : new() { Kos = new() { FromHole = (uint)command["from"]!, ToHole = (uint)command["to"]! } };

Task Play()
{
    var (state, turn) = (session.View.State, session.View.MyTurn!);
    return turn.MustThrow ? session.ThrowSticksAsync(state) : session.MoveAsync(turn.LegalMoves[0].Move!, state);
}

async Task<double> Think(TimeSpan? time, TimeSpan? untilLeft)
{
    while (sinceShown.Elapsed < time && session.TimeLeft > untilLeft) await Task.Delay(1);
    var thought = sinceShown.Elapsed;
    await Play();
    return thought.TotalMilliseconds;
}

async void Report<T>(IAsyncEnumerable<T> reports, Func<T, object> describe)
{
    try
    {
        await foreach (var report in reports) Say(describe(report));
        Say(new { end = new { } });
    }
    catch (MeydanException error)
    {
        Say(new { end = new { error = DescribeError(error) } });
    }
}

object DescribeError(MeydanException error)
{
    var refusal = error as RefusedException;
    var name = refusal?.Reason.ToString() ?? error.GetType().Name.Replace("Exception", "");
    return new
    {
        reason = Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToUpperInvariant(),
        rule = refusal?.Metadata.GetValueOrDefault("rule"),
        field = refusal?.Field,
        retryAfterMs = refusal?.RetryAfter?.TotalMilliseconds,
        isOutcomeUnknown = error.IsOutcomeUnknown,
    };
}

object DescribeUpdate(GameUpdate update)
{
    if (update.Events.Count > 0) sinceShown.Restart();
    return new
    {
        events = update.Events.Select(happened => new[] { happened.Version, happened.Tag }),
        restarted = update.Restarted,
        version = update.View.State.Version,
        isMyTurn = update.View.MyTurn != null,
        hasEnded = update.View.Outcome != null,
        isInMaintenance = update.View.Maintenance != null,
        absent = update.View.Absent.Select(absence => absence.Seat),
        throws = update.View.Throws.ToString().ToLowerInvariant(),
        connection = update.View.Connection.ToString().ToLowerInvariant(),
    };
}

object DescribeList(GameList list)
{
    object Brief(IEnumerable<ListedGame> games) => games.Select(listed => new object[] { listed.Game!.GameId, listed.State!.Version });
    return new { running = Brief(list.Running), changed = Brief(list.Changed), connection = list.Connection.ToString().ToLowerInvariant() };
}

internal sealed class MainThread : SynchronizationContext
{
    private readonly BlockingCollection<Action> _steps = [];

    public int Id { get; } = Environment.CurrentManagedThreadId;

    public override void Post(SendOrPostCallback callback, object? state) => _steps.Add(() => callback(state));

    public void Run()
    {
        SetSynchronizationContext(this);
        foreach (var step in _steps.GetConsumingEnumerable()) step();
    }
}
