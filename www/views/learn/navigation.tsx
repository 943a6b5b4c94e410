// The ways from one lesson to another.
import type { ComponentChildren, JSX } from "preact";
import { useLab } from "../../ui/context.js";
import { Button, FileButton, Select } from "../../ui/fields.js";
import { openFile } from "../../ui/files.js";
import { Learning, LESSONS, placeOf } from "./model.js";

const OWN = "Your own lesson";

interface LinkProps {
  name: string;
  class?: string;
  children: ComponentChildren;
}

/** Only the whole page has an address that a link could lead to. */
export function LessonLink({ name, class: look, children }: LinkProps): JSX.Element {
  const lab = useLab();
  const learning = lab.use(Learning);
  const place = placeOf(name);
  const id = LESSONS[place]?.id;
  if (!id) return <>{children}</>;
  const onClick = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    learning.turnTo(id);
  };
  const current = place === learning.place ? "page" : undefined;
  return lab.host.isPage ? (
    <a class={look} href={`#v=1&view=learn&lesson=${id}`} aria-current={current} onClick={onClick}>
      {children}
    </a>
  ) : (
    <Button class={look ?? "link"} aria-current={current} onClick={onClick}>
      {children}
    </Button>
  );
}

/** A list where there is room, and otherwise a menu. */
export function Contents(): JSX.Element {
  const lab = useLab();
  const learning = lab.use(Learning);
  const { markdown, lesson } = lab.keys;
  const options = LESSONS.map(({ id, title }, at) => [id, `${at + 1}. ${title}`] as const);
  const Tag = lab.host.isPage ? "nav" : "div";
  return (
    <Tag class="contents" aria-label={lab.host.isPage ? "Lessons" : undefined}>
      <ol>
        {LESSONS.map(({ id, title }, at) => (
          <li>
            <LessonLink name={id} class="entry">
              <span>{at + 1}</span> {title}
            </LessonLink>
          </li>
        ))}
      </ol>
      {markdown && (
        <Button
          class="entry"
          aria-current={lesson ? undefined : "page"}
          onClick={() => learning.turnTo(undefined)}
        >
          <span /> {OWN}
        </Button>
      )}
      <Select
        aria-label="Lesson"
        options={markdown ? [["", OWN], ...options] : options}
        value={LESSONS[learning.place]?.id ?? ""}
        choose={(id) => learning.turnTo(id || undefined)}
      />
    </Tag>
  );
}

export function PreviousAndNext(): JSX.Element | null {
  const { place } = useLab().use(Learning);
  const link = (to: number, word: string): JSX.Element | undefined => {
    const lesson = LESSONS[to];
    return (
      lesson && (
        <LessonLink name={lesson.id} class={`turn ${word.toLowerCase()}`}>
          <small>{word}</small> {lesson.title}
        </LessonLink>
      )
    );
  };
  return place < 0 ? null : (
    <div class="turns">
      {link(place - 1, "Previous")}
      {link(place + 1, "Next")}
    </div>
  );
}

export function OpenLesson(): JSX.Element {
  const lab = useLab();
  return (
    <div class="own-lesson">
      Teaching? You can write your own in Markdown.
      <FileButton title="Open a lesson" accept=".md,.markdown" open={(file) => void openFile(lab, file)} />
    </div>
  );
}
