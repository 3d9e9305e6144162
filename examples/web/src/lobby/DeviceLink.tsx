// Carries a visitor's identity to another browser.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { START } from "../address";
import { ask } from "../club";
import { shownName } from "../names";
import { ArmedButton, Button } from "../ui/buttons";
import { Failure, Problem } from "../ui/Failure";
import { ShareDialog } from "../ui/ShareDialog";
import { useAnswer } from "../ui/useAnswer";
import { useSender } from "../ui/useSender";
import type { Visitor } from "../useVisitor";
import { words } from "../words";

export function DeviceLinkButton(): JSX.Element {
  const [code, setCode] = useState("");
  const sender = useSender();
  return (
    <>
      <Button onPress={() => sender.send(async () => setCode((await ask("makeDeviceLink", {})).code))}>{words.useAnotherDevice}</Button>
      <Problem {...sender} />
      {code && <ShareDialog title={words.useAnotherDevice} about={words.aboutDeviceLink} place={{ page: "device", name: code }} onClose={() => setCode("")} />}
    </>
  );
}

/** It asks first, since the browser gives up the identity that it had. */
export function DeviceLinkPage({ code, visitor }: { code: string; visitor: Visitor }): JSX.Element | null {
  const { answer, error } = useAnswer(() => ask("readDeviceLink", { code }), [code]);
  const sender = useSender();
  if (!answer) return error ? <Failure error={error} /> : null;
  if (answer.id === visitor.id) return <p class="lead">{words.sameDevice}</p>;
  const follow = (): void => sender.send(() => ask("useDeviceLink", { code }).then(() => location.replace(START)));
  return (
    <section class="card narrow">
      <h2>{words.continueAs(shownName(answer.name))}</h2>
      {visitor.name && <p class="warning">{words.identityWillChange(visitor.name)}</p>}
      <ArmedButton class="primary" onPress={follow}>
        {words.proceed}
      </ArmedButton>
      <Problem {...sender} />
      <a class="button" href="#">
        {words.cancel}
      </a>
    </section>
  );
}
