import { render } from "preact";
import { App } from "./App";
import { guardAgainstDoubleTaps } from "./ui/taps";
import { language } from "./words";
import "./page.css";
import "./lobby/lobby.css";
import "./staff/staff.css";
import "./table/table.css";
import "./games/mangala/board.css";
import "./games/kos/board.css";

document.documentElement.lang = language;
guardAgainstDoubleTaps();
render(<App />, document.body);
