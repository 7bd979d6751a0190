// A reader's drafts, for undo and redo.

const MAX_DRAFTS = 200;

/** @template Draft Plain data, which is replaced and never changed. */
export class UndoStack {
  /** @type {Draft[]} */
  #drafts;
  /** Which of the drafts is the present one. Those after it are for redo. */
  #current;
  /** @type {unknown} The control in use. One gesture, such as a drag or a typed word, is one step to undo. */
  #gesture;

  /**
   * @param {Draft[]} drafts
   * @param {number} [current]
   */
  constructor(drafts, current = 0) {
    this.#drafts = drafts;
    this.#current = current;
  }

  get draft() {
    return this.#drafts[this.#current];
  }

  /** The drafts that undo would give, oldest first. */
  get past() {
    return this.#drafts.slice(0, this.#current);
  }

  /** Those that redo would give, nearest first. */
  get future() {
    return this.#drafts.slice(this.#current + 1);
  }

  /**
   * Whether there is a draft to step to.
   * @param {number} by -1 for undo, and 1 for redo.
   */
  can(by) {
    return this.#current + by in this.#drafts;
  }

  /** @param {number} by */
  step(by) {
    if (this.can(by)) this.#current += by;
    this.endGesture();
  }

  /**
   * Makes a draft the present one, and forgets those for redo. Returns whether that is a new step to undo.
   * @param {Draft} draft
   * @param {unknown} [gesture] If it is the last one's too, the draft replaces that.
   */
  record(draft, gesture) {
    const isNewStep = !gesture || gesture !== this.#gesture;
    const earlier = isNewStep ? [...this.past, this.draft] : this.past;
    this.#drafts = [...earlier, draft].slice(-MAX_DRAFTS);
    this.#current = this.#drafts.length - 1;
    this.#gesture = gesture;
    return isNewStep;
  }

  /** @param {Draft} draft A fuller form of the present one, which is no step to undo. It is returned. */
  replace(draft) {
    this.#drafts[this.#current] = draft;
    return draft;
  }

  endGesture() {
    this.#gesture = undefined;
  }

  /**
   * The constructor's arguments, for storage: the present draft, and as many of its neighbours as there is room for.
   * @param {number} room
   * @param {(draft: Draft) => number} sizeOf
   * @returns {[Draft[], number]}
   */
  trimmed(room, sizeOf) {
    let left = room;
    /** @param {Draft[]} nearestFirst */
    const fitting = (nearestFirst) =>
      nearestFirst.filter((draft) => {
        left -= sizeOf(draft);
        return left >= 0;
      });
    const past = fitting(this.past.reverse()).reverse();
    return [[...past, this.draft, ...fitting(this.future)], past.length];
  }
}
