//! Decides what a viewer may see of one round. The pages, the API and the feed read the site only
//! through it.

mod clarifications;
mod feedback;
mod queue;
mod submissions;

pub use feedback::{Grant, ShownReport};
pub use submissions::{Judged, SubmissionView};

use super::Time;
use super::catalogue::{Catalogue, ContestProblem, Round};
use super::contest::{Contest, Kind};
use super::error::{Answer, HttpError};
use super::name::Name;
use super::state::{RoundState, SiteState};
use super::store::{Account, Participation, Role};
use super::timetable::{Phase, Schedule};
use std::sync::Arc;

/// Who sent a request: an account, or `None` for the public.
#[derive(Clone, Default)]
pub struct Viewer(pub Option<Account>);

impl Viewer {
    pub fn is_admin(&self) -> bool {
        self.0.as_ref().is_some_and(|account| account.role == Role::Admin)
    }

    pub fn account(&self) -> Answer<&Account> {
        self.0.as_ref().ok_or_else(HttpError::not_logged_in)
    }

    pub fn must_be_admin(&self) -> Answer<()> {
        match self.account()?.role {
            Role::Admin => Ok(()),
            Role::Team => Err(HttpError::forbidden("this is for admins; log in as one")),
        }
    }
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    account: Option<&'a Account>,
    state: &'a SiteState,
    catalogue: &'a Catalogue,
    round: &'a Round,
    round_state: &'a RoundState,
    phase: Phase,
    sees_round: bool,
    sees_problems: bool,
    /// True if the viewer may see other teams' names, submissions and results.
    sees_others: bool,
    pub now: Time,
}

impl<'a> View<'a> {
    /// If there is no round with that key, it is a view of the default round.
    pub(super) fn new(
        viewer: &'a Viewer,
        state: &'a SiteState,
        catalogue: &'a Catalogue,
        round: Option<Name>,
        now: Time,
    ) -> Self {
        // A feed outlives its request, and its account may have changed since.
        let current =
            |account: &'a Account| state.accounts.get(&account.id).map_or(account, |it| it);
        let account = viewer.0.as_ref().map(current).filter(|account| account.is_enabled);
        let round = round.and_then(|key| catalogue.round(key));
        Self::of(account, state, catalogue, round.unwrap_or(catalogue.default_round()), now)
    }

    fn of(
        account: Option<&'a Account>,
        state: &'a SiteState,
        catalogue: &'a Catalogue,
        round: &'a Round,
        now: Time,
    ) -> Self {
        let (round_state, phase) = (state.round(round.key()), round.phase(now));
        let [sees_round, sees_problems, sees_others] = [true; 3];
        let all = Self {
            account,
            state,
            catalogue,
            round,
            round_state,
            phase,
            sees_round,
            sees_problems,
            sees_others,
            now,
        };
        if all.is_admin() {
            return all;
        }
        let contest = &round.contest;
        let sees_round = contest.public || contest.people.is_none() || all.takes_part();
        let has_begun = match contest.window {
            None => phase.started.is_some(),
            Some(_) => all.own_schedule().opens.is_some() || all.is_over_for_all(),
        };
        Self {
            sees_round,
            sees_problems: sees_round && has_begun,
            sees_others: contest.public || (all.takes_part() && contest.kind != Kind::Assignment),
            ..all
        }
    }

    /// Returns the view of someone who is not logged in.
    pub fn public(&self) -> Self {
        Self::of(None, self.state, self.catalogue, self.round, self.now)
    }

    /// Returns the view that a shared board is made from: all of the round but frozen results, or
    /// for an admin, all of it.
    pub(super) fn for_board(&self) -> Self {
        let account = self.account.filter(|_| self.is_admin());
        Self { account, sees_problems: true, sees_others: true, ..*self }
    }

    /// Returns a view of each round that the viewer may know of.
    pub fn rounds(&self) -> impl Iterator<Item = Self> + use<'a> {
        let Self { account, state, catalogue, now, .. } = *self;
        let all = catalogue.rounds.iter();
        all.map(move |round| Self::of(account, state, catalogue, round, now))
            .filter(|view| view.sees_round)
    }

    /// True if this is no round, but the front of a site that has several.
    pub fn is_front(&self) -> bool {
        self.catalogue.front.as_ref().is_some_and(|front| std::ptr::eq(front, self.round))
    }

    /// Returns the site's name, if its rounds have names of their own.
    pub fn site_name(&self) -> Option<&'a str> {
        Some(&self.catalogue.front.as_ref()?.contest.name)
    }

    pub fn account(&self) -> Option<&'a Account> {
        self.account
    }

    pub fn is_admin(&self) -> bool {
        self.account.is_some_and(|account| account.role == Role::Admin)
    }

    pub fn takes_part(&self) -> bool {
        self.account.is_some_and(|account| self.admits(account))
    }

    /// An account that has submitted stays in the round, so that a new username or group costs no
    /// grade. A name in `people` that is a group's is never taken for a username.
    fn admits(&self, account: &Account) -> bool {
        let Some(people) = &self.contest().people else { return true };
        let username = account.username.to_lowercase();
        !self.submission_ids(Some(account.id)).is_empty()
            || account.group.as_ref().is_some_and(|group| people.contains(&group.to_lowercase()))
            || people.contains(&username) && !self.state.groups.contains(&username)
    }

    /// True if any round lists this name, so that an account which took it would get in.
    pub fn is_listed(&self, username: &str) -> bool {
        let mut lists = self.catalogue.rounds.iter().flat_map(|round| &round.contest.people);
        lists.any(|people| people.contains(&username.trim().to_lowercase()))
    }

    pub fn sees_problems(&self) -> bool {
        self.sees_problems
    }

    pub fn sees_others(&self) -> bool {
        self.sees_others
    }

    fn is_own(&self, account: i64) -> bool {
        self.account.is_some_and(|own| own.id == account)
    }

    /// Returns the sequence number of the last change.
    pub fn seq(&self) -> i64 {
        self.state.seq
    }

    /// Returns numbers that change whenever the settings, the problems or the accounts do.
    pub fn versions(&self) -> [u64; 2] {
        [self.catalogue.generation, self.state.accounts_version]
    }

    pub(super) fn round_state(&self) -> &'a RoundState {
        self.round_state
    }

    pub fn key(&self) -> Name {
        self.round.key()
    }

    /// Returns what the paths of the round's pages start with.
    pub fn base(&self) -> &'a str {
        &self.round.base
    }

    pub fn contest(&self) -> &'a Contest {
        &self.round.contest
    }

    pub fn start(&self) -> Time {
        self.round.start()
    }

    /// Returns the due date or the end, with the extension that everyone has.
    pub fn deadline(&self) -> Option<Time> {
        self.round.deadline()
    }

    pub fn end(&self) -> Option<Time> {
        self.round.end()
    }

    pub fn freeze(&self) -> Option<Time> {
        self.round.record.freeze_time
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// True once the round has ended even for those with extra time.
    pub fn is_over_for_all(&self) -> bool {
        self.end().is_some_and(|end| end + self.round_state.most_extra_ms <= self.now)
    }

    /// Returns the moment after which nothing in the round can change, once that has come.
    pub fn closed_at(&self) -> Option<Time> {
        let Phase { finalized, thawed, .. } = self.phase;
        let may_change = self.phase.is_frozen() || self.contest().practice;
        if may_change { None } else { Some(finalized?.max(thawed.unwrap_or(0)) + 1) }
    }

    fn participation(&self, account: i64) -> Participation {
        self.round_state.entrants.get(&account).map(|it| it.participation).unwrap_or_default()
    }

    pub fn schedule_of(&self, account: i64) -> Schedule {
        self.round.schedule(&self.participation(account))
    }

    pub fn own_schedule(&self) -> Schedule {
        self.schedule_of(self.account.map_or(0, |account| account.id))
    }

    /// Returns each account that has extra time, with its length. Empty except for admins.
    pub fn extensions(&self) -> impl Iterator<Item = (&'a Arc<Account>, Time)> + use<'a> {
        let view = *self;
        let all = self.teams().map(move |team| (team, view.participation(team.id).extra_ms));
        all.filter(move |(_, extra)| *extra > 0 && view.is_admin())
    }

    pub fn problems(&self) -> &'a [ContestProblem] {
        if self.sees_problems { &self.round.problems } else { &[] }
    }

    pub fn problem(&self, id: &str) -> Answer<&'a ContestProblem> {
        let found = self.round.problem(id).filter(|_| self.sees_problems);
        found.ok_or_else(|| HttpError::not_found("problem"))
    }

    /// Returns the teams. An admin also sees admins, who may submit too, and disabled accounts.
    pub fn teams(&self) -> impl Iterator<Item = &'a Arc<Account>> + use<'a> {
        let view = *self;
        self.state.accounts.values().filter(move |account| view.sees_team(account))
    }

    pub fn team(&self, id: i64) -> Option<&'a Arc<Account>> {
        self.state.accounts.get(&id).filter(|account| self.sees_team(account))
    }

    /// True if the account has a place on the round's board.
    pub fn is_ranked(&self, account: &Account) -> bool {
        account.role == Role::Team && account.is_enabled && self.admits(account)
    }

    fn sees_team(&self, account: &Account) -> bool {
        if self.is_admin() {
            return account.role == Role::Admin || self.admits(account);
        }
        (self.sees_others || self.is_own(account.id)) && self.is_ranked(account)
    }

    /// Returns what admins should know about the served folder. Empty for anyone else.
    pub fn notes(&self) -> Vec<String> {
        if self.is_admin() { notes(self.catalogue, self.state) } else { Vec::new() }
    }
}

pub(super) fn notes(catalogue: &Catalogue, state: &SiteState) -> Vec<String> {
    let mut notes = catalogue.notes.clone();
    for (_, package) in catalogue.packages() {
        for defect in &package.problem.defects {
            notes.push(format!("{}: {}; {}", package.id, defect.message, defect.remedy));
        }
    }
    for (key, count) in state.submissions_by_round() {
        if catalogue.round(key).is_none() {
            notes.push(format!(
                "{} hidden, since the round `{key}` is not served; put its folder back to show them",
                if count == 1 { "1 submission is".into() } else { format!("{count} submissions are") }
            ));
        }
    }
    for contest in catalogue.rounds.iter().map(|round| &round.contest) {
        let Some(mut unknown) = contest.people.clone() else { continue };
        for account in state.accounts.values() {
            for name in [&account.username].into_iter().chain(&account.group) {
                unknown.remove(&name.to_lowercase());
            }
        }
        if !unknown.is_empty() {
            let names = crate::base::text::one_line(Vec::from_iter(unknown).join(", "));
            notes.push(format!("`people` of {} lists no account or group: {names}", contest.id));
        }
    }
    notes
}
