/** The clock of a replay, and what is due on it. */
import { SortedList } from "../../core/sorted-list";

export interface Appointment {
  time: number;
  /** Whether it comes after the jobs that arrive at that moment. */
  isLate: boolean;
  /** Orders the others of one moment. */
  rank: string;
  act(): void;
}

function compareAppointments(a: Appointment, b: Appointment): number {
  return a.time - b.time || Number(a.isLate) - Number(b.isLate) || Number(a.rank > b.rank) - Number(a.rank < b.rank);
}

export class Agenda {
  private readonly due = new SortedList(compareAppointments);

  constructor(public now: number) {}

  add(time: number, rank: string, act: () => void): Appointment {
    const appointment = { time, isLate: false, rank, act };
    this.due.add(appointment);
    return appointment;
  }

  /** For once all else of this moment has happened. */
  addLate(act: () => void): void {
    this.due.add({ time: this.now, isLate: true, rank: "", act });
  }

  /** For one that has not come yet. */
  cancel(appointment: Appointment): void {
    this.due.remove(appointment);
  }

  /** Does all that comes before a job that arrives at that time. */
  runUntil(time: number): void {
    const isDue = (one: Appointment): boolean => one.time < time || (one.time === time && !one.isLate);
    for (let next = this.due.first; next && isDue(next); next = this.due.first) {
      this.due.remove(next);
      this.now = next.time;
      next.act();
    }
    this.now = time;
  }
}
