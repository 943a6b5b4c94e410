// A chart is plain SVG, so that it can be exported. In the page, each of its texts that holds a
// formula is covered by the same text in HTML, where the formula is MathML and explains itself.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useLab } from "./context.js";

/** How far into the gap after its text a cover may reach, in pixels. */
const SLACK = 6;

interface Cover {
  html: string;
  /** The room that the chart has left for it. */
  width: number;
  style: string;
}

/** Its previous sibling must be the element that shows `svg`. */
export function TypesetTexts({ svg }: { svg: string | undefined }): JSX.Element {
  const { engine } = useLab();
  const ref = useRef<HTMLDivElement>(null);
  const [covers, setCovers] = useState<Cover[]>([]);

  useLayoutEffect(() => {
    const found: Cover[] = [];
    for (const text of ref.current?.previousElementSibling?.querySelectorAll<SVGTextElement>(
      "[data-marked]",
    ) ?? []) {
      const html = engine.prose(text.dataset.marked ?? "", false);
      const { x, y, width, height } = text.getBBox();
      const zoom =
        (text.ownerSVGElement?.clientWidth ?? 0) / (text.ownerSVGElement?.viewBox.baseVal.width ?? 1);
      const { fill, fontSize, fontWeight } = getComputedStyle(text);
      const place = `left: ${x * zoom}px; top: ${(y + height / 2) * zoom}px`;
      found.push({
        html,
        width: width * zoom,
        style: `${place}; color: ${fill}; font-size: ${parseFloat(fontSize) * zoom}px; font-weight: ${fontWeight}`,
      });
      text.style.visibility = "hidden";
    }
    setCovers(found);
  }, [svg]);

  useLayoutEffect(() => {
    covers.forEach(({ width }, at) => {
      const cover = ref.current?.children[at] as HTMLElement;
      cover.style.scale = String(Math.min(1, (width + SLACK) / cover.offsetWidth));
    });
  }, [covers]);

  return (
    <div ref={ref} class="typeset">
      {covers.map(({ html, style }) => (
        <span style={style} dangerouslySetInnerHTML={{ __html: html }} />
      ))}
    </div>
  );
}
