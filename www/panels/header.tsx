// The heading: the views, and the buttons that every view has.
import type { JSX } from "preact";
import { useLab } from "../ui/context.js";
import { Button } from "../ui/fields.js";
import { HistoryButtons } from "../ui/history.js";
import { IconButton } from "../ui/icon.js";
import { ProjectorButton } from "../ui/projector.js";
import { HelpButton } from "../views/help/link.js";
import { VIEWS } from "../views/index.js";
import { DrawerButton } from "./drawer.js";
import { leaveExercise } from "./exercise.js";
import { hasHeader } from "./index.js";

export function Header(): JSX.Element {
  const lab = useLab();
  const Tag = lab.host.isPage ? "header" : "div";
  const heading = lab.host.isPage && <h1>Hustings</h1>;
  if (!lab.isOpen) return <Tag class={heading ? "header" : "header unseen"}>{heading}</Tag>;

  const views = lab.shows("views");
  const settings = lab.shows("settings");
  const canLeave = lab.question && lab.revealed.value && lab.chosen("settings");
  const otherTheme = lab.dark ? "light" : "dark";
  return (
    <Tag class={hasHeader(lab) || canLeave ? "header" : "header unseen"}>
      {views && <SkipLink />}
      {heading}
      {views && (
        <div class="tabs" role="group" aria-label="Views">
          {VIEWS.map(({ id, title }) => (
            <Button key={id} aria-current={id === lab.view ? "page" : undefined} onClick={() => lab.show(id)}>
              {title}
            </Button>
          ))}
        </div>
      )}
      <div class="row end">
        {canLeave && <Button onClick={() => leaveExercise(lab)}>Leave the exercise</Button>}
        {lab.showsHistory && <HistoryButtons />}
        {settings && <DrawerButton title="Gallery" />}
        {settings && (
          <DrawerButton title="Your work">
            <span class="long">Your work</span>
            <span class="short">Work</span>
          </DrawerButton>
        )}
        {lab.shows("share") && <DrawerButton title="Share" />}
        {views && <HelpButton />}
        {hasHeader(lab) && <ProjectorButton />}
        {settings && (
          <IconButton
            icon={lab.dark ? "sun" : "moon"}
            name={`Use the ${otherTheme} theme`}
            onClick={() => lab.edit("theme", otherTheme)}
          />
        )}
      </div>
    </Tag>
  );
}

/** The first Tab stop. It is seen only while it has the focus. */
function SkipLink(): JSX.Element {
  const hasPlay = ["watch", "write", "break"].includes(useLab().view);
  const skip = ({ currentTarget }: { currentTarget: Element }): void => {
    const content = currentTarget.closest(".lab")?.querySelector<HTMLElement>(".content");
    ((hasPlay && content?.querySelector<HTMLElement>(".play")) || content)?.focus();
  };
  return (
    <Button class="skip primary" onClick={skip}>
      {hasPlay ? "Skip to Play" : "Skip to the content"}
    </Button>
  );
}
