// Puts the TypeScript library under the conformance suite. clients/README.md has the protocol.

/** Gives the function that takes each command. */
export function drive(connect, say) {
  let client, session, shownAt;
  const questions = [];
  const ask = (question) =>
    new Promise((resolve, reject) => {
      questions.push((answer) => (answer === null ? reject({ reason: "HANDLER" }) : resolve(answer)));
      say({ ask: question });
    });
  const handle = ({ game }) => ask({ handle: game.gameId });
  const whenEnded = (work) => void work.then(() => say({ end: {} }), (error) => say({ end: { error: describe(error) } }));
  const report = async (name, reports, brief) => {
    for await (const each of reports) {
      if (each.events?.length > 0) shownAt = performance.now();
      say({ [name]: brief(each) });
    }
  };

  const commands = {
    connect: ({ url, ...limits }) => void (client = connect(url, { ...limits, token: () => ask({ token: true }) })),
    answer: ({ value }) => questions.shift()(value),
    async join({ game, player }) {
      session = await client.join(game, player);
      session.onSignal(({ seat, code }) => say({ signal: [seat, code] }));
      whenEnded(report("update", session.updates(), briefUpdate));
    },
    play() {
      const { myTurn, state } = session.view;
      return myTurn.mustThrow ? session.throwSticks(state) : session.move(myTurn.legalMoves[0].move, state);
    },
    /** Plays once the last events have been shown for that long, or the countdown shows that little. Gives how long they were. */
    async think({ forMs, untilMsLeft }) {
      while (performance.now() - shownAt < forMs && session.timeLeftMs() > untilMsLeft) await new Promise((resolve) => setTimeout(resolve, 1));
      const thoughtMs = performance.now() - shownAt;
      await commands.play();
      return thoughtMs;
    },
    async tap({ pits }) {
      for (const pit of pits) await session.move(sow(pit));
    },
    premove: ({ pit, from, to }) => session.premove(pit ? sow(pit) : { kind: { case: "kos", value: { fromHole: from, toHole: to } } }),
    tapAndPremove({ pit }) {
      void session.move(sow(pit));
      return session.premove(sow(pit));
    },
    cancelPremove: () => session.cancelPremove(),
    startThinking: () => session.startThinking(),
    signal: ({ code }) => session.sendSignal(code),
    abort: () => session.abort(),
    resign: () => session.resign(),
    offerDraw: () => session.offerDraw(),
    answerDraw: ({ accept }) => session.answerDraw(accept),
    clocks() {
      const absence = session.view.absent[0]?.deadline;
      return { timeLeftMs: session.timeLeftMs(), banksMs: [session.bankMs(1), session.bankMs(2)], absenceMs: absence && session.msUntil(absence) };
    },
    follow: ({ player }) => whenEnded(report("list", client.follow({ playerId: player }), briefList)),
    review: async ({ game }) => (await client.review(game)).moves.length,
    sleep: () => client.sleep(),
    wake: () => client.wake(),
    leave: () => session.close(),
    close: () => client.close(),
    async create({ player }) {
      const seats = [player, "bora"].map((value) => ({ occupant: { case: "playerId", value } }));
      return (await client.games.createGame({ seats, setup: { case: "mangala", value: {} } })).game.gameId;
    },
    addTime: async ({ game }) => void (await client.arbiter.adjustClock({ gameId: game, seat: 1, change: { seconds: 60n } })),
    consumeResults: () => whenEnded(client.consumeResults("ratings", handle, { ackTimeoutMs: 1000 })),
    consumeNotifications: () => whenEnded(client.consumeNotifications(handle)),
  };

  return async ({ id, do: name, ...fields }) => {
    try {
      say({ id, value: await commands[name](fields) });
    } catch (error) {
      say({ id, error: describe(error) });
    }
  };
}

const sow = (pit) => ({ kind: { case: "mangala", value: { pit } } });

function describe(error) {
  const { reason = String(error), metadata, field, retryAfterMs, isOutcomeUnknown } = error;
  return { reason, rule: metadata?.rule, field, retryAfterMs, isOutcomeUnknown };
}

function briefUpdate({ view, events, restarted }) {
  return {
    events: events.map((event) => [event.version, event.tag]),
    restarted,
    version: view.state.version,
    isMyTurn: view.myTurn !== undefined,
    hasEnded: view.outcome !== undefined,
    isInMaintenance: view.maintenance !== undefined,
    absent: view.absent.map((away) => away.seat),
    throws: view.throws,
    connection: view.connection,
  };
}

function briefList({ running, changed, connection }) {
  const brief = (games) => games.map(({ game, state }) => [game.gameId, state.version]);
  return { running: brief(running), changed: brief(changed), connection };
}
