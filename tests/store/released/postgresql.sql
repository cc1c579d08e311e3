SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE public.verdicts (
    verdict_id bigint NOT NULL,
    campaign_id bigint,
    cluster_id bigint,
    author text,
    verdict text NOT NULL,
    moderator text,
    note text,
    judged_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    undone_at timestamp with time zone,
    undone_by text,
    sealed boolean DEFAULT false NOT NULL,
    CONSTRAINT campaign_or_author CHECK (((campaign_id IS NULL) <> (author IS NULL))),
    CONSTRAINT spam_ok_or_none CHECK ((verdict = ANY (ARRAY['spam'::text, 'ok'::text, 'none'::text])))
);

CREATE VIEW public.account_verdicts AS
 SELECT verdicts.verdict_id,
    verdicts.author,
    verdicts.verdict,
    verdicts.moderator,
    verdicts.note,
    verdicts.judged_at
   FROM public.verdicts
  WHERE ((verdicts.author IS NOT NULL) AND COALESCE(((verdicts.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.author = verdicts.author) AND (later.verdict_id > verdicts.verdict_id) AND (later.undone_at IS NULL)))))), false));

CREATE TABLE public.accounts (
    run_id bigint NOT NULL,
    author text NOT NULL,
    comments integer NOT NULL,
    clusters integer NOT NULL,
    score integer NOT NULL,
    reasons text,
    evidence text
);

CREATE TABLE public.campaign_counter (
    counter_id integer NOT NULL,
    last_campaign_id bigint NOT NULL
);

CREATE TABLE public.campaign_variants (
    variant bigint NOT NULL,
    campaign_id bigint NOT NULL
);

CREATE VIEW public.campaign_verdicts AS
 SELECT verdicts.verdict_id,
    verdicts.campaign_id,
    verdicts.verdict,
    verdicts.moderator,
    verdicts.note,
    verdicts.judged_at
   FROM public.verdicts
  WHERE ((verdicts.campaign_id IS NOT NULL) AND COALESCE(((verdicts.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.campaign_id = verdicts.campaign_id) AND (later.verdict_id > verdicts.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> verdicts.verdict)))))), false));

CREATE TABLE public.campaigns (
    campaign_id bigint NOT NULL,
    first_day date NOT NULL
);

CREATE TABLE public.clusters (
    cluster_id bigint NOT NULL,
    run_id bigint NOT NULL,
    family_id bigint NOT NULL,
    campaign_id bigint,
    score integer NOT NULL,
    size integer NOT NULL,
    variants integer NOT NULL,
    authors integer,
    posts integer,
    digest bigint NOT NULL,
    wording bigint NOT NULL,
    contacts bigint,
    is_short boolean NOT NULL,
    direct_verdict_id bigint,
    verdict_id bigint,
    uncovered integer,
    sample_text text NOT NULL,
    keywords text,
    reasons text,
    evidence text
);

CREATE TABLE public.comments (
    run_id bigint NOT NULL,
    record bigint NOT NULL,
    cluster_id bigint,
    variant bigint,
    similarity double precision,
    is_representative boolean NOT NULL,
    set_aside boolean NOT NULL,
    verdict_id bigint,
    comment_id text NOT NULL,
    author text,
    post text,
    posted_at timestamp with time zone,
    text text NOT NULL
);

CREATE TABLE public.current_runs (
    day date NOT NULL,
    run_id bigint NOT NULL
);

CREATE VIEW public.clustered_comments AS
 SELECT current_runs.day,
    clusters.cluster_id,
    clusters.campaign_id,
    clusters.family_id,
    clusters.score,
    comments.similarity,
    comments.is_representative,
    comments.variant,
    comments.comment_id,
    comments.author,
    comments.post,
    comments.posted_at,
    comments.text,
        CASE
            WHEN (account.verdict <> 'none'::text) THEN account.verdict
            WHEN (pending.verdict <> 'none'::text) THEN pending.verdict
            WHEN (pending.verdict = 'none'::text) THEN NULL::text
            WHEN (direct.verdict <> 'none'::text) THEN direct.verdict
            WHEN (direct.verdict = 'none'::text) THEN NULL::text
            WHEN (inherited.verdict <> 'none'::text) THEN inherited.verdict
            ELSE NULL::text
        END AS verdict,
        CASE
            WHEN (account.verdict <> 'none'::text) THEN 'account'::text
            WHEN (pending.verdict <> 'none'::text) THEN 'direct'::text
            WHEN (pending.verdict = 'none'::text) THEN NULL::text
            WHEN (direct.verdict <> 'none'::text) THEN 'direct'::text
            WHEN (direct.verdict = 'none'::text) THEN NULL::text
            WHEN (inherited.verdict <> 'none'::text) THEN 'inherited'::text
            ELSE NULL::text
        END AS verdict_source,
        CASE
            WHEN (account.verdict <> 'none'::text) THEN account.verdict_id
            WHEN (pending.verdict <> 'none'::text) THEN pending.verdict_id
            WHEN (pending.verdict = 'none'::text) THEN NULL::bigint
            WHEN (direct.verdict <> 'none'::text) THEN direct.verdict_id
            WHEN (direct.verdict = 'none'::text) THEN NULL::bigint
            WHEN (inherited.verdict <> 'none'::text) THEN inherited.verdict_id
            ELSE NULL::bigint
        END AS verdict_id,
    current_runs.run_id,
    comments.record
   FROM ((((((public.current_runs
     JOIN public.clusters ON ((clusters.run_id = current_runs.run_id)))
     LEFT JOIN public.verdicts pending ON (((pending.campaign_id = clusters.campaign_id) AND (pending.sealed = false) AND COALESCE((pending.verdict_id = ( SELECT max(verdicts.verdict_id) AS max_1
           FROM public.verdicts
          WHERE ((verdicts.campaign_id = clusters.campaign_id) AND COALESCE(((verdicts.sealed = false) AND (EXISTS ( SELECT seen.cluster_id,
                    seen.run_id,
                    seen.family_id,
                    seen.campaign_id,
                    seen.score,
                    seen.size,
                    seen.variants,
                    seen.authors,
                    seen.posts,
                    seen.digest,
                    seen.wording,
                    seen.contacts,
                    seen.is_short,
                    seen.direct_verdict_id,
                    seen.verdict_id,
                    seen.uncovered,
                    seen.sample_text,
                    seen.keywords,
                    seen.reasons,
                    seen.evidence
                   FROM public.clusters seen
                  WHERE ((seen.cluster_id = COALESCE(( SELECT own.cluster_id
                           FROM public.clusters own
                          WHERE ((own.campaign_id = verdicts.campaign_id) AND (own.cluster_id = verdicts.cluster_id))), ( SELECT own.cluster_id
                           FROM (public.clusters own
                             LEFT JOIN public.current_runs current_runs_1 ON ((current_runs_1.run_id = own.run_id)))
                          WHERE (own.campaign_id = verdicts.campaign_id)
                          ORDER BY (current_runs_1.day IS NULL), current_runs_1.day DESC, own.run_id DESC
                         LIMIT 1))) AND ((clusters.digest = seen.digest) OR ((clusters.wording = seen.wording) AND ((verdicts.verdict = 'none'::text) OR ((verdicts.verdict = 'spam'::text) AND (NOT seen.is_short)) OR ((verdicts.verdict = 'ok'::text) AND ((clusters.contacts IS NULL) OR (clusters.contacts = seen.contacts)))))))))), false) AND (verdicts.campaign_id IS NOT NULL) AND COALESCE(((verdicts.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
                    later.campaign_id,
                    later.cluster_id,
                    later.author,
                    later.verdict,
                    later.moderator,
                    later.note,
                    later.judged_at,
                    later.undone_at,
                    later.undone_by,
                    later.sealed
                   FROM public.verdicts later
                  WHERE ((later.campaign_id = verdicts.campaign_id) AND (later.verdict_id > verdicts.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> verdicts.verdict)))))), false)))), false))))
     LEFT JOIN public.verdicts direct ON (((direct.verdict_id = clusters.direct_verdict_id) AND (direct.campaign_id IS NOT NULL) AND COALESCE(((direct.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.campaign_id = direct.campaign_id) AND (later.verdict_id > direct.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> direct.verdict)))))), false))))
     JOIN public.comments ON (((comments.cluster_id = clusters.cluster_id) AND (comments.run_id = current_runs.run_id))))
     LEFT JOIN public.verdicts inherited ON (((inherited.verdict_id = comments.verdict_id) AND (inherited.campaign_id IS NOT NULL) AND COALESCE(((inherited.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.campaign_id = inherited.campaign_id) AND (later.verdict_id > inherited.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> inherited.verdict)))))), false))))
     LEFT JOIN public.verdicts account ON (((account.author = comments.author) AND (account.author IS NOT NULL) AND COALESCE(((account.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.author = account.author) AND (later.verdict_id > account.verdict_id) AND (later.undone_at IS NULL)))))), false))));

CREATE TABLE public.contacts (
    run_id bigint NOT NULL,
    record bigint NOT NULL,
    kind character varying(16) NOT NULL,
    value text NOT NULL,
    cluster_id bigint
);

CREATE VIEW public.comment_contacts AS
 SELECT current_runs.day,
    contacts.kind,
    contacts.value,
    contacts.cluster_id,
    comments.comment_id,
    comments.author,
    comments.post,
    comments.posted_at,
    comments.text,
        CASE
            WHEN (account.verdict <> 'none'::text) THEN account.verdict
            WHEN (pending.verdict <> 'none'::text) THEN pending.verdict
            WHEN (pending.verdict = 'none'::text) THEN NULL::text
            WHEN (direct.verdict <> 'none'::text) THEN direct.verdict
            WHEN (direct.verdict = 'none'::text) THEN NULL::text
            WHEN (inherited.verdict <> 'none'::text) THEN inherited.verdict
            ELSE NULL::text
        END AS verdict,
        CASE
            WHEN (account.verdict <> 'none'::text) THEN 'account'::text
            WHEN (pending.verdict <> 'none'::text) THEN 'direct'::text
            WHEN (pending.verdict = 'none'::text) THEN NULL::text
            WHEN (direct.verdict <> 'none'::text) THEN 'direct'::text
            WHEN (direct.verdict = 'none'::text) THEN NULL::text
            WHEN (inherited.verdict <> 'none'::text) THEN 'inherited'::text
            ELSE NULL::text
        END AS verdict_source,
        CASE
            WHEN (account.verdict <> 'none'::text) THEN account.verdict_id
            WHEN (pending.verdict <> 'none'::text) THEN pending.verdict_id
            WHEN (pending.verdict = 'none'::text) THEN NULL::bigint
            WHEN (direct.verdict <> 'none'::text) THEN direct.verdict_id
            WHEN (direct.verdict = 'none'::text) THEN NULL::bigint
            WHEN (inherited.verdict <> 'none'::text) THEN inherited.verdict_id
            ELSE NULL::bigint
        END AS verdict_id,
    current_runs.run_id,
    comments.record
   FROM (((((((public.current_runs
     JOIN public.contacts ON ((contacts.run_id = current_runs.run_id)))
     JOIN public.comments ON (((comments.run_id = contacts.run_id) AND (comments.record = contacts.record))))
     LEFT JOIN public.clusters ON ((comments.cluster_id = clusters.cluster_id)))
     LEFT JOIN public.verdicts pending ON (((pending.campaign_id = clusters.campaign_id) AND (pending.sealed = false) AND COALESCE((pending.verdict_id = ( SELECT max(verdicts.verdict_id) AS max_1
           FROM public.verdicts
          WHERE ((verdicts.campaign_id = clusters.campaign_id) AND COALESCE(((verdicts.sealed = false) AND (EXISTS ( SELECT seen.cluster_id,
                    seen.run_id,
                    seen.family_id,
                    seen.campaign_id,
                    seen.score,
                    seen.size,
                    seen.variants,
                    seen.authors,
                    seen.posts,
                    seen.digest,
                    seen.wording,
                    seen.contacts,
                    seen.is_short,
                    seen.direct_verdict_id,
                    seen.verdict_id,
                    seen.uncovered,
                    seen.sample_text,
                    seen.keywords,
                    seen.reasons,
                    seen.evidence
                   FROM public.clusters seen
                  WHERE ((seen.cluster_id = COALESCE(( SELECT own.cluster_id
                           FROM public.clusters own
                          WHERE ((own.campaign_id = verdicts.campaign_id) AND (own.cluster_id = verdicts.cluster_id))), ( SELECT own.cluster_id
                           FROM (public.clusters own
                             LEFT JOIN public.current_runs current_runs_1 ON ((current_runs_1.run_id = own.run_id)))
                          WHERE (own.campaign_id = verdicts.campaign_id)
                          ORDER BY (current_runs_1.day IS NULL), current_runs_1.day DESC, own.run_id DESC
                         LIMIT 1))) AND ((clusters.digest = seen.digest) OR ((clusters.wording = seen.wording) AND ((verdicts.verdict = 'none'::text) OR ((verdicts.verdict = 'spam'::text) AND (NOT seen.is_short)) OR ((verdicts.verdict = 'ok'::text) AND ((clusters.contacts IS NULL) OR (clusters.contacts = seen.contacts)))))))))), false) AND (verdicts.campaign_id IS NOT NULL) AND COALESCE(((verdicts.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
                    later.campaign_id,
                    later.cluster_id,
                    later.author,
                    later.verdict,
                    later.moderator,
                    later.note,
                    later.judged_at,
                    later.undone_at,
                    later.undone_by,
                    later.sealed
                   FROM public.verdicts later
                  WHERE ((later.campaign_id = verdicts.campaign_id) AND (later.verdict_id > verdicts.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> verdicts.verdict)))))), false)))), false))))
     LEFT JOIN public.verdicts direct ON (((direct.verdict_id = clusters.direct_verdict_id) AND (direct.campaign_id IS NOT NULL) AND COALESCE(((direct.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.campaign_id = direct.campaign_id) AND (later.verdict_id > direct.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> direct.verdict)))))), false))))
     LEFT JOIN public.verdicts inherited ON (((inherited.verdict_id = comments.verdict_id) AND (inherited.campaign_id IS NOT NULL) AND COALESCE(((inherited.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.campaign_id = inherited.campaign_id) AND (later.verdict_id > inherited.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> inherited.verdict)))))), false))))
     LEFT JOIN public.verdicts account ON (((account.author = comments.author) AND (account.author IS NOT NULL) AND COALESCE(((account.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.author = account.author) AND (later.verdict_id > account.verdict_id) AND (later.undone_at IS NULL)))))), false))));

CREATE TABLE public.current_topic_runs (
    day date NOT NULL,
    run_id bigint NOT NULL
);

CREATE TABLE public.topic_comments (
    run_id bigint NOT NULL,
    comment_id text NOT NULL,
    record bigint NOT NULL,
    topic_id bigint NOT NULL
);

CREATE VIEW public.comment_topics AS
 SELECT current_topic_runs.day,
    topic_comments.comment_id,
    topic_comments.topic_id,
    topic_comments.record
   FROM (public.current_topic_runs
     JOIN public.topic_comments ON ((topic_comments.run_id = current_topic_runs.run_id)));

CREATE TABLE public.judged_authors (
    verdict_id bigint NOT NULL,
    author text NOT NULL
);

CREATE TABLE public.judged_clusters (
    digest bigint NOT NULL,
    verdict_id bigint NOT NULL
);

CREATE TABLE public.judged_contacts (
    verdict_id bigint NOT NULL,
    kind character varying(16) NOT NULL,
    value text NOT NULL
);

CREATE TABLE public.judged_texts (
    verdict_id bigint NOT NULL,
    day date NOT NULL,
    is_short boolean NOT NULL,
    text text NOT NULL,
    settings text NOT NULL
);

CREATE TABLE public.microclust_version (
    version_num character varying(32) NOT NULL
);

CREATE VIEW public.moderation_queue AS
 SELECT current_runs.day,
    clusters.cluster_id,
    clusters.campaign_id,
    clusters.family_id,
    clusters.score,
    clusters.reasons,
        CASE
            WHEN (pending.verdict <> 'none'::text) THEN pending.verdict
            WHEN (pending.verdict = 'none'::text) THEN NULL::text
            WHEN (direct.verdict <> 'none'::text) THEN direct.verdict
            WHEN (direct.verdict = 'none'::text) THEN NULL::text
            WHEN (inherited.verdict <> 'none'::text) THEN inherited.verdict
            ELSE NULL::text
        END AS verdict,
        CASE
            WHEN (pending.verdict <> 'none'::text) THEN 'direct'::text
            WHEN (pending.verdict = 'none'::text) THEN NULL::text
            WHEN (direct.verdict <> 'none'::text) THEN 'direct'::text
            WHEN (direct.verdict = 'none'::text) THEN NULL::text
            WHEN (inherited.verdict <> 'none'::text) THEN 'inherited'::text
            ELSE NULL::text
        END AS verdict_source,
        CASE
            WHEN (pending.verdict <> 'none'::text) THEN pending.verdict_id
            WHEN (pending.verdict = 'none'::text) THEN NULL::bigint
            WHEN (direct.verdict <> 'none'::text) THEN direct.verdict_id
            WHEN (direct.verdict = 'none'::text) THEN NULL::bigint
            WHEN (inherited.verdict <> 'none'::text) THEN inherited.verdict_id
            ELSE NULL::bigint
        END AS verdict_id,
    COALESCE(
        CASE
            WHEN (pending.verdict <> 'none'::text) THEN 0
            WHEN (pending.verdict = 'none'::text) THEN NULL::integer
            WHEN (direct.verdict <> 'none'::text) THEN 0
            WHEN (direct.verdict = 'none'::text) THEN NULL::integer
            WHEN (inherited.verdict <> 'none'::text) THEN clusters.uncovered
            ELSE NULL::integer
        END, clusters.size) AS uncovered,
    clusters.size,
    clusters.variants,
    clusters.authors,
    clusters.posts,
    clusters.sample_text,
    clusters.keywords,
    clusters.evidence,
    current_runs.run_id
   FROM ((((public.current_runs
     JOIN public.clusters ON ((clusters.run_id = current_runs.run_id)))
     LEFT JOIN public.verdicts pending ON (((pending.campaign_id = clusters.campaign_id) AND (pending.sealed = false) AND COALESCE((pending.verdict_id = ( SELECT max(verdicts.verdict_id) AS max_1
           FROM public.verdicts
          WHERE ((verdicts.campaign_id = clusters.campaign_id) AND COALESCE(((verdicts.sealed = false) AND (EXISTS ( SELECT seen.cluster_id,
                    seen.run_id,
                    seen.family_id,
                    seen.campaign_id,
                    seen.score,
                    seen.size,
                    seen.variants,
                    seen.authors,
                    seen.posts,
                    seen.digest,
                    seen.wording,
                    seen.contacts,
                    seen.is_short,
                    seen.direct_verdict_id,
                    seen.verdict_id,
                    seen.uncovered,
                    seen.sample_text,
                    seen.keywords,
                    seen.reasons,
                    seen.evidence
                   FROM public.clusters seen
                  WHERE ((seen.cluster_id = COALESCE(( SELECT own.cluster_id
                           FROM public.clusters own
                          WHERE ((own.campaign_id = verdicts.campaign_id) AND (own.cluster_id = verdicts.cluster_id))), ( SELECT own.cluster_id
                           FROM (public.clusters own
                             LEFT JOIN public.current_runs current_runs_1 ON ((current_runs_1.run_id = own.run_id)))
                          WHERE (own.campaign_id = verdicts.campaign_id)
                          ORDER BY (current_runs_1.day IS NULL), current_runs_1.day DESC, own.run_id DESC
                         LIMIT 1))) AND ((clusters.digest = seen.digest) OR ((clusters.wording = seen.wording) AND ((verdicts.verdict = 'none'::text) OR ((verdicts.verdict = 'spam'::text) AND (NOT seen.is_short)) OR ((verdicts.verdict = 'ok'::text) AND ((clusters.contacts IS NULL) OR (clusters.contacts = seen.contacts)))))))))), false) AND (verdicts.campaign_id IS NOT NULL) AND COALESCE(((verdicts.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
                    later.campaign_id,
                    later.cluster_id,
                    later.author,
                    later.verdict,
                    later.moderator,
                    later.note,
                    later.judged_at,
                    later.undone_at,
                    later.undone_by,
                    later.sealed
                   FROM public.verdicts later
                  WHERE ((later.campaign_id = verdicts.campaign_id) AND (later.verdict_id > verdicts.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> verdicts.verdict)))))), false)))), false))))
     LEFT JOIN public.verdicts direct ON (((direct.verdict_id = clusters.direct_verdict_id) AND (direct.campaign_id IS NOT NULL) AND COALESCE(((direct.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.campaign_id = direct.campaign_id) AND (later.verdict_id > direct.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> direct.verdict)))))), false))))
     LEFT JOIN public.verdicts inherited ON (((inherited.verdict_id = clusters.verdict_id) AND (inherited.campaign_id IS NOT NULL) AND COALESCE(((inherited.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.campaign_id = inherited.campaign_id) AND (later.verdict_id > inherited.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> inherited.verdict)))))), false))));

CREATE TABLE public.rejects (
    run_id bigint NOT NULL,
    number bigint NOT NULL,
    place text NOT NULL,
    reason text NOT NULL,
    excerpt text
);

CREATE VIEW public.rejected_rows AS
 SELECT current_runs.day,
    rejects.run_id,
    rejects.number,
    rejects.place,
    rejects.reason,
    rejects.excerpt
   FROM (public.current_runs
     JOIN public.rejects ON ((rejects.run_id = current_runs.run_id)));

CREATE TABLE public.runs (
    run_id bigint NOT NULL,
    run_key text NOT NULL,
    day date NOT NULL,
    dump text NOT NULL,
    settings text NOT NULL,
    version text NOT NULL,
    loaded_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    published_at timestamp with time zone,
    verdicts_seen text NOT NULL,
    clusters bigint NOT NULL,
    flagged bigint NOT NULL,
    bad_bytes bigint NOT NULL,
    records bigint NOT NULL,
    clustered bigint NOT NULL,
    alone bigint NOT NULL,
    set_aside bigint NOT NULL,
    blank bigint NOT NULL,
    repeated bigint NOT NULL,
    rejected bigint NOT NULL
);

CREATE VIEW public.run_clusters AS
 SELECT runs.day,
    clusters.cluster_id,
    clusters.campaign_id,
    clusters.family_id,
    clusters.score,
    clusters.reasons,
        CASE
            WHEN (pending.verdict <> 'none'::text) THEN pending.verdict
            WHEN (pending.verdict = 'none'::text) THEN NULL::text
            WHEN (direct.verdict <> 'none'::text) THEN direct.verdict
            WHEN (direct.verdict = 'none'::text) THEN NULL::text
            WHEN (inherited.verdict <> 'none'::text) THEN inherited.verdict
            ELSE NULL::text
        END AS verdict,
        CASE
            WHEN (pending.verdict <> 'none'::text) THEN 'direct'::text
            WHEN (pending.verdict = 'none'::text) THEN NULL::text
            WHEN (direct.verdict <> 'none'::text) THEN 'direct'::text
            WHEN (direct.verdict = 'none'::text) THEN NULL::text
            WHEN (inherited.verdict <> 'none'::text) THEN 'inherited'::text
            ELSE NULL::text
        END AS verdict_source,
        CASE
            WHEN (pending.verdict <> 'none'::text) THEN pending.verdict_id
            WHEN (pending.verdict = 'none'::text) THEN NULL::bigint
            WHEN (direct.verdict <> 'none'::text) THEN direct.verdict_id
            WHEN (direct.verdict = 'none'::text) THEN NULL::bigint
            WHEN (inherited.verdict <> 'none'::text) THEN inherited.verdict_id
            ELSE NULL::bigint
        END AS verdict_id,
    COALESCE(
        CASE
            WHEN (pending.verdict <> 'none'::text) THEN 0
            WHEN (pending.verdict = 'none'::text) THEN NULL::integer
            WHEN (direct.verdict <> 'none'::text) THEN 0
            WHEN (direct.verdict = 'none'::text) THEN NULL::integer
            WHEN (inherited.verdict <> 'none'::text) THEN clusters.uncovered
            ELSE NULL::integer
        END, clusters.size) AS uncovered,
    clusters.size,
    clusters.variants,
    clusters.authors,
    clusters.posts,
    clusters.sample_text,
    clusters.keywords,
    clusters.evidence,
    runs.run_id
   FROM ((((public.runs
     JOIN public.clusters ON ((clusters.run_id = runs.run_id)))
     LEFT JOIN public.verdicts pending ON (((pending.campaign_id = clusters.campaign_id) AND (pending.sealed = false) AND COALESCE((pending.verdict_id = ( SELECT max(verdicts.verdict_id) AS max_1
           FROM public.verdicts
          WHERE ((verdicts.campaign_id = clusters.campaign_id) AND COALESCE(((verdicts.sealed = false) AND (EXISTS ( SELECT seen.cluster_id,
                    seen.run_id,
                    seen.family_id,
                    seen.campaign_id,
                    seen.score,
                    seen.size,
                    seen.variants,
                    seen.authors,
                    seen.posts,
                    seen.digest,
                    seen.wording,
                    seen.contacts,
                    seen.is_short,
                    seen.direct_verdict_id,
                    seen.verdict_id,
                    seen.uncovered,
                    seen.sample_text,
                    seen.keywords,
                    seen.reasons,
                    seen.evidence
                   FROM public.clusters seen
                  WHERE ((seen.cluster_id = COALESCE(( SELECT own.cluster_id
                           FROM public.clusters own
                          WHERE ((own.campaign_id = verdicts.campaign_id) AND (own.cluster_id = verdicts.cluster_id))), ( SELECT own.cluster_id
                           FROM (public.clusters own
                             LEFT JOIN public.current_runs ON ((current_runs.run_id = own.run_id)))
                          WHERE (own.campaign_id = verdicts.campaign_id)
                          ORDER BY (current_runs.day IS NULL), current_runs.day DESC, own.run_id DESC
                         LIMIT 1))) AND ((clusters.digest = seen.digest) OR ((clusters.wording = seen.wording) AND ((verdicts.verdict = 'none'::text) OR ((verdicts.verdict = 'spam'::text) AND (NOT seen.is_short)) OR ((verdicts.verdict = 'ok'::text) AND ((clusters.contacts IS NULL) OR (clusters.contacts = seen.contacts)))))))))), false) AND (verdicts.campaign_id IS NOT NULL) AND COALESCE(((verdicts.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
                    later.campaign_id,
                    later.cluster_id,
                    later.author,
                    later.verdict,
                    later.moderator,
                    later.note,
                    later.judged_at,
                    later.undone_at,
                    later.undone_by,
                    later.sealed
                   FROM public.verdicts later
                  WHERE ((later.campaign_id = verdicts.campaign_id) AND (later.verdict_id > verdicts.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> verdicts.verdict)))))), false)))), false))))
     LEFT JOIN public.verdicts direct ON (((direct.verdict_id = clusters.direct_verdict_id) AND (direct.campaign_id IS NOT NULL) AND COALESCE(((direct.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.campaign_id = direct.campaign_id) AND (later.verdict_id > direct.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> direct.verdict)))))), false))))
     LEFT JOIN public.verdicts inherited ON (((inherited.verdict_id = clusters.verdict_id) AND (inherited.campaign_id IS NOT NULL) AND COALESCE(((inherited.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.campaign_id = inherited.campaign_id) AND (later.verdict_id > inherited.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> inherited.verdict)))))), false))));

CREATE VIEW public.run_comments AS
 SELECT runs.day,
    clusters.cluster_id,
    clusters.campaign_id,
    clusters.family_id,
    clusters.score,
    comments.similarity,
    comments.is_representative,
    comments.variant,
    comments.comment_id,
    comments.author,
    comments.post,
    comments.posted_at,
    comments.text,
        CASE
            WHEN (account.verdict <> 'none'::text) THEN account.verdict
            WHEN (pending.verdict <> 'none'::text) THEN pending.verdict
            WHEN (pending.verdict = 'none'::text) THEN NULL::text
            WHEN (direct.verdict <> 'none'::text) THEN direct.verdict
            WHEN (direct.verdict = 'none'::text) THEN NULL::text
            WHEN (inherited.verdict <> 'none'::text) THEN inherited.verdict
            ELSE NULL::text
        END AS verdict,
        CASE
            WHEN (account.verdict <> 'none'::text) THEN 'account'::text
            WHEN (pending.verdict <> 'none'::text) THEN 'direct'::text
            WHEN (pending.verdict = 'none'::text) THEN NULL::text
            WHEN (direct.verdict <> 'none'::text) THEN 'direct'::text
            WHEN (direct.verdict = 'none'::text) THEN NULL::text
            WHEN (inherited.verdict <> 'none'::text) THEN 'inherited'::text
            ELSE NULL::text
        END AS verdict_source,
        CASE
            WHEN (account.verdict <> 'none'::text) THEN account.verdict_id
            WHEN (pending.verdict <> 'none'::text) THEN pending.verdict_id
            WHEN (pending.verdict = 'none'::text) THEN NULL::bigint
            WHEN (direct.verdict <> 'none'::text) THEN direct.verdict_id
            WHEN (direct.verdict = 'none'::text) THEN NULL::bigint
            WHEN (inherited.verdict <> 'none'::text) THEN inherited.verdict_id
            ELSE NULL::bigint
        END AS verdict_id,
    runs.run_id,
    comments.record
   FROM ((((((public.runs
     JOIN public.clusters ON ((clusters.run_id = runs.run_id)))
     LEFT JOIN public.verdicts pending ON (((pending.campaign_id = clusters.campaign_id) AND (pending.sealed = false) AND COALESCE((pending.verdict_id = ( SELECT max(verdicts.verdict_id) AS max_1
           FROM public.verdicts
          WHERE ((verdicts.campaign_id = clusters.campaign_id) AND COALESCE(((verdicts.sealed = false) AND (EXISTS ( SELECT seen.cluster_id,
                    seen.run_id,
                    seen.family_id,
                    seen.campaign_id,
                    seen.score,
                    seen.size,
                    seen.variants,
                    seen.authors,
                    seen.posts,
                    seen.digest,
                    seen.wording,
                    seen.contacts,
                    seen.is_short,
                    seen.direct_verdict_id,
                    seen.verdict_id,
                    seen.uncovered,
                    seen.sample_text,
                    seen.keywords,
                    seen.reasons,
                    seen.evidence
                   FROM public.clusters seen
                  WHERE ((seen.cluster_id = COALESCE(( SELECT own.cluster_id
                           FROM public.clusters own
                          WHERE ((own.campaign_id = verdicts.campaign_id) AND (own.cluster_id = verdicts.cluster_id))), ( SELECT own.cluster_id
                           FROM (public.clusters own
                             LEFT JOIN public.current_runs ON ((current_runs.run_id = own.run_id)))
                          WHERE (own.campaign_id = verdicts.campaign_id)
                          ORDER BY (current_runs.day IS NULL), current_runs.day DESC, own.run_id DESC
                         LIMIT 1))) AND ((clusters.digest = seen.digest) OR ((clusters.wording = seen.wording) AND ((verdicts.verdict = 'none'::text) OR ((verdicts.verdict = 'spam'::text) AND (NOT seen.is_short)) OR ((verdicts.verdict = 'ok'::text) AND ((clusters.contacts IS NULL) OR (clusters.contacts = seen.contacts)))))))))), false) AND (verdicts.campaign_id IS NOT NULL) AND COALESCE(((verdicts.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
                    later.campaign_id,
                    later.cluster_id,
                    later.author,
                    later.verdict,
                    later.moderator,
                    later.note,
                    later.judged_at,
                    later.undone_at,
                    later.undone_by,
                    later.sealed
                   FROM public.verdicts later
                  WHERE ((later.campaign_id = verdicts.campaign_id) AND (later.verdict_id > verdicts.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> verdicts.verdict)))))), false)))), false))))
     LEFT JOIN public.verdicts direct ON (((direct.verdict_id = clusters.direct_verdict_id) AND (direct.campaign_id IS NOT NULL) AND COALESCE(((direct.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.campaign_id = direct.campaign_id) AND (later.verdict_id > direct.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> direct.verdict)))))), false))))
     JOIN public.comments ON (((comments.cluster_id = clusters.cluster_id) AND (comments.run_id = runs.run_id))))
     LEFT JOIN public.verdicts inherited ON (((inherited.verdict_id = comments.verdict_id) AND (inherited.campaign_id IS NOT NULL) AND COALESCE(((inherited.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.campaign_id = inherited.campaign_id) AND (later.verdict_id > inherited.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> inherited.verdict)))))), false))))
     LEFT JOIN public.verdicts account ON (((account.author = comments.author) AND (account.author IS NOT NULL) AND COALESCE(((account.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.author = account.author) AND (later.verdict_id > account.verdict_id) AND (later.undone_at IS NULL)))))), false))));

CREATE VIEW public.run_summary AS
 SELECT runs.run_id,
    runs.day,
        CASE
            WHEN (current_runs.run_id IS NOT NULL) THEN 'current'::text
            WHEN (runs.published_at IS NOT NULL) THEN 'replaced'::text
            ELSE 'trial'::text
        END AS status,
    runs.dump,
    runs.settings,
    runs.version,
    runs.loaded_at,
    runs.published_at,
    runs.clusters,
    runs.flagged,
    runs.bad_bytes,
    runs.records,
    runs.clustered,
    runs.alone,
    runs.set_aside,
    runs.blank,
    runs.repeated,
    runs.rejected
   FROM (public.runs
     LEFT JOIN public.current_runs ON ((current_runs.run_id = runs.run_id)));

CREATE TABLE public.timings (
    run_id bigint NOT NULL,
    step integer NOT NULL,
    stage text NOT NULL,
    machine text NOT NULL,
    seconds double precision NOT NULL,
    cpu_seconds double precision NOT NULL,
    transfer_seconds double precision NOT NULL,
    note text
);

CREATE VIEW public.run_timings AS
 SELECT runs.day,
    timings.run_id,
    timings.step,
    timings.stage,
    timings.machine,
    timings.seconds,
    timings.cpu_seconds,
    timings.transfer_seconds,
    timings.note
   FROM (public.runs
     JOIN public.timings ON ((timings.run_id = runs.run_id)));

CREATE SEQUENCE public.runs_run_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.runs_run_id_seq OWNED BY public.runs.run_id;

CREATE VIEW public.set_aside_comments AS
 SELECT current_runs.day,
    comments.comment_id,
    comments.author,
    comments.post,
    comments.posted_at,
    comments.text,
        CASE
            WHEN (account.verdict <> 'none'::text) THEN account.verdict
            WHEN (pending.verdict <> 'none'::text) THEN pending.verdict
            WHEN (pending.verdict = 'none'::text) THEN NULL::text
            WHEN (direct.verdict <> 'none'::text) THEN direct.verdict
            WHEN (direct.verdict = 'none'::text) THEN NULL::text
            WHEN (inherited.verdict <> 'none'::text) THEN inherited.verdict
            ELSE NULL::text
        END AS verdict,
        CASE
            WHEN (account.verdict <> 'none'::text) THEN 'account'::text
            WHEN (pending.verdict <> 'none'::text) THEN 'direct'::text
            WHEN (pending.verdict = 'none'::text) THEN NULL::text
            WHEN (direct.verdict <> 'none'::text) THEN 'direct'::text
            WHEN (direct.verdict = 'none'::text) THEN NULL::text
            WHEN (inherited.verdict <> 'none'::text) THEN 'inherited'::text
            ELSE NULL::text
        END AS verdict_source,
        CASE
            WHEN (account.verdict <> 'none'::text) THEN account.verdict_id
            WHEN (pending.verdict <> 'none'::text) THEN pending.verdict_id
            WHEN (pending.verdict = 'none'::text) THEN NULL::bigint
            WHEN (direct.verdict <> 'none'::text) THEN direct.verdict_id
            WHEN (direct.verdict = 'none'::text) THEN NULL::bigint
            WHEN (inherited.verdict <> 'none'::text) THEN inherited.verdict_id
            ELSE NULL::bigint
        END AS verdict_id,
    current_runs.run_id,
    comments.record
   FROM (((((((public.current_runs
     JOIN public.runs ON ((runs.run_id = current_runs.run_id)))
     JOIN public.comments ON ((comments.run_id = runs.run_id)))
     LEFT JOIN public.clusters ON ((comments.cluster_id = clusters.cluster_id)))
     LEFT JOIN public.verdicts pending ON (((pending.campaign_id = clusters.campaign_id) AND (pending.sealed = false) AND COALESCE((pending.verdict_id = ( SELECT max(verdicts.verdict_id) AS max_1
           FROM public.verdicts
          WHERE ((verdicts.campaign_id = clusters.campaign_id) AND COALESCE(((verdicts.sealed = false) AND (EXISTS ( SELECT seen.cluster_id,
                    seen.run_id,
                    seen.family_id,
                    seen.campaign_id,
                    seen.score,
                    seen.size,
                    seen.variants,
                    seen.authors,
                    seen.posts,
                    seen.digest,
                    seen.wording,
                    seen.contacts,
                    seen.is_short,
                    seen.direct_verdict_id,
                    seen.verdict_id,
                    seen.uncovered,
                    seen.sample_text,
                    seen.keywords,
                    seen.reasons,
                    seen.evidence
                   FROM public.clusters seen
                  WHERE ((seen.cluster_id = COALESCE(( SELECT own.cluster_id
                           FROM public.clusters own
                          WHERE ((own.campaign_id = verdicts.campaign_id) AND (own.cluster_id = verdicts.cluster_id))), ( SELECT own.cluster_id
                           FROM (public.clusters own
                             LEFT JOIN public.current_runs current_runs_1 ON ((current_runs_1.run_id = own.run_id)))
                          WHERE (own.campaign_id = verdicts.campaign_id)
                          ORDER BY (current_runs_1.day IS NULL), current_runs_1.day DESC, own.run_id DESC
                         LIMIT 1))) AND ((clusters.digest = seen.digest) OR ((clusters.wording = seen.wording) AND ((verdicts.verdict = 'none'::text) OR ((verdicts.verdict = 'spam'::text) AND (NOT seen.is_short)) OR ((verdicts.verdict = 'ok'::text) AND ((clusters.contacts IS NULL) OR (clusters.contacts = seen.contacts)))))))))), false) AND (verdicts.campaign_id IS NOT NULL) AND COALESCE(((verdicts.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
                    later.campaign_id,
                    later.cluster_id,
                    later.author,
                    later.verdict,
                    later.moderator,
                    later.note,
                    later.judged_at,
                    later.undone_at,
                    later.undone_by,
                    later.sealed
                   FROM public.verdicts later
                  WHERE ((later.campaign_id = verdicts.campaign_id) AND (later.verdict_id > verdicts.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> verdicts.verdict)))))), false)))), false))))
     LEFT JOIN public.verdicts direct ON (((direct.verdict_id = clusters.direct_verdict_id) AND (direct.campaign_id IS NOT NULL) AND COALESCE(((direct.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.campaign_id = direct.campaign_id) AND (later.verdict_id > direct.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> direct.verdict)))))), false))))
     LEFT JOIN public.verdicts inherited ON (((inherited.verdict_id = comments.verdict_id) AND (inherited.campaign_id IS NOT NULL) AND COALESCE(((inherited.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.campaign_id = inherited.campaign_id) AND (later.verdict_id > inherited.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> inherited.verdict)))))), false))))
     LEFT JOIN public.verdicts account ON (((account.author = comments.author) AND (account.author IS NOT NULL) AND COALESCE(((account.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.author = account.author) AND (later.verdict_id > account.verdict_id) AND (later.undone_at IS NULL)))))), false))))
  WHERE ((runs.set_aside > 0) AND comments.set_aside);

CREATE VIEW public.stored_comments AS
 SELECT current_runs.day,
    comments.cluster_id,
    clusters.campaign_id,
    clusters.family_id,
    clusters.score,
    comments.similarity,
    comments.is_representative,
    comments.comment_id,
    comments.author,
    comments.post,
    comments.posted_at,
    comments.text,
        CASE
            WHEN (account.verdict <> 'none'::text) THEN account.verdict
            WHEN (pending.verdict <> 'none'::text) THEN pending.verdict
            WHEN (pending.verdict = 'none'::text) THEN NULL::text
            WHEN (direct.verdict <> 'none'::text) THEN direct.verdict
            WHEN (direct.verdict = 'none'::text) THEN NULL::text
            WHEN (inherited.verdict <> 'none'::text) THEN inherited.verdict
            ELSE NULL::text
        END AS verdict,
        CASE
            WHEN (account.verdict <> 'none'::text) THEN 'account'::text
            WHEN (pending.verdict <> 'none'::text) THEN 'direct'::text
            WHEN (pending.verdict = 'none'::text) THEN NULL::text
            WHEN (direct.verdict <> 'none'::text) THEN 'direct'::text
            WHEN (direct.verdict = 'none'::text) THEN NULL::text
            WHEN (inherited.verdict <> 'none'::text) THEN 'inherited'::text
            ELSE NULL::text
        END AS verdict_source,
        CASE
            WHEN (account.verdict <> 'none'::text) THEN account.verdict_id
            WHEN (pending.verdict <> 'none'::text) THEN pending.verdict_id
            WHEN (pending.verdict = 'none'::text) THEN NULL::bigint
            WHEN (direct.verdict <> 'none'::text) THEN direct.verdict_id
            WHEN (direct.verdict = 'none'::text) THEN NULL::bigint
            WHEN (inherited.verdict <> 'none'::text) THEN inherited.verdict_id
            ELSE NULL::bigint
        END AS verdict_id,
    current_runs.run_id,
    comments.record
   FROM ((((((public.current_runs
     JOIN public.comments ON ((comments.run_id = current_runs.run_id)))
     LEFT JOIN public.clusters ON ((comments.cluster_id = clusters.cluster_id)))
     LEFT JOIN public.verdicts pending ON (((pending.campaign_id = clusters.campaign_id) AND (pending.sealed = false) AND COALESCE((pending.verdict_id = ( SELECT max(verdicts.verdict_id) AS max_1
           FROM public.verdicts
          WHERE ((verdicts.campaign_id = clusters.campaign_id) AND COALESCE(((verdicts.sealed = false) AND (EXISTS ( SELECT seen.cluster_id,
                    seen.run_id,
                    seen.family_id,
                    seen.campaign_id,
                    seen.score,
                    seen.size,
                    seen.variants,
                    seen.authors,
                    seen.posts,
                    seen.digest,
                    seen.wording,
                    seen.contacts,
                    seen.is_short,
                    seen.direct_verdict_id,
                    seen.verdict_id,
                    seen.uncovered,
                    seen.sample_text,
                    seen.keywords,
                    seen.reasons,
                    seen.evidence
                   FROM public.clusters seen
                  WHERE ((seen.cluster_id = COALESCE(( SELECT own.cluster_id
                           FROM public.clusters own
                          WHERE ((own.campaign_id = verdicts.campaign_id) AND (own.cluster_id = verdicts.cluster_id))), ( SELECT own.cluster_id
                           FROM (public.clusters own
                             LEFT JOIN public.current_runs current_runs_1 ON ((current_runs_1.run_id = own.run_id)))
                          WHERE (own.campaign_id = verdicts.campaign_id)
                          ORDER BY (current_runs_1.day IS NULL), current_runs_1.day DESC, own.run_id DESC
                         LIMIT 1))) AND ((clusters.digest = seen.digest) OR ((clusters.wording = seen.wording) AND ((verdicts.verdict = 'none'::text) OR ((verdicts.verdict = 'spam'::text) AND (NOT seen.is_short)) OR ((verdicts.verdict = 'ok'::text) AND ((clusters.contacts IS NULL) OR (clusters.contacts = seen.contacts)))))))))), false) AND (verdicts.campaign_id IS NOT NULL) AND COALESCE(((verdicts.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
                    later.campaign_id,
                    later.cluster_id,
                    later.author,
                    later.verdict,
                    later.moderator,
                    later.note,
                    later.judged_at,
                    later.undone_at,
                    later.undone_by,
                    later.sealed
                   FROM public.verdicts later
                  WHERE ((later.campaign_id = verdicts.campaign_id) AND (later.verdict_id > verdicts.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> verdicts.verdict)))))), false)))), false))))
     LEFT JOIN public.verdicts direct ON (((direct.verdict_id = clusters.direct_verdict_id) AND (direct.campaign_id IS NOT NULL) AND COALESCE(((direct.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.campaign_id = direct.campaign_id) AND (later.verdict_id > direct.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> direct.verdict)))))), false))))
     LEFT JOIN public.verdicts inherited ON (((inherited.verdict_id = comments.verdict_id) AND (inherited.campaign_id IS NOT NULL) AND COALESCE(((inherited.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.campaign_id = inherited.campaign_id) AND (later.verdict_id > inherited.verdict_id) AND (later.undone_at IS NULL) AND (later.verdict <> inherited.verdict)))))), false))))
     LEFT JOIN public.verdicts account ON (((account.author = comments.author) AND (account.author IS NOT NULL) AND COALESCE(((account.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.author = account.author) AND (later.verdict_id > account.verdict_id) AND (later.undone_at IS NULL)))))), false))));

CREATE VIEW public.suspect_accounts AS
 SELECT current_runs.day,
    accounts.author,
    accounts.comments,
    accounts.clusters,
    accounts.score,
    accounts.reasons,
    accounts.evidence,
    NULLIF(account.verdict, 'none'::text) AS verdict,
    current_runs.run_id
   FROM ((public.current_runs
     JOIN public.accounts ON ((accounts.run_id = current_runs.run_id)))
     LEFT JOIN public.verdicts account ON (((account.author = accounts.author) AND (account.author IS NOT NULL) AND COALESCE(((account.undone_at IS NULL) AND (NOT (EXISTS ( SELECT later.verdict_id,
            later.campaign_id,
            later.cluster_id,
            later.author,
            later.verdict,
            later.moderator,
            later.note,
            later.judged_at,
            later.undone_at,
            later.undone_by,
            later.sealed
           FROM public.verdicts later
          WHERE ((later.author = account.author) AND (later.verdict_id > account.verdict_id) AND (later.undone_at IS NULL)))))), false))));

CREATE TABLE public.topic_runs (
    run_id bigint NOT NULL,
    run_key text NOT NULL,
    day date NOT NULL,
    dump text NOT NULL,
    settings text NOT NULL,
    loaded_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    comments bigint NOT NULL,
    rounds integer NOT NULL,
    converged boolean NOT NULL
);

CREATE SEQUENCE public.topic_runs_run_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.topic_runs_run_id_seq OWNED BY public.topic_runs.run_id;

CREATE TABLE public.topics (
    topic_id bigint NOT NULL,
    run_id bigint NOT NULL,
    size integer NOT NULL,
    variants integer NOT NULL,
    keywords text NOT NULL,
    sample_text text NOT NULL,
    samples text NOT NULL
);

CREATE VIEW public.topic_summary AS
 SELECT current_topic_runs.day,
    topics.topic_id,
    topics.size,
    topics.variants,
    topics.keywords,
    topics.sample_text,
    topics.samples,
        CASE
            WHEN (current_runs.day IS NOT NULL) THEN COALESCE(spam.comments, (0)::bigint)
            ELSE NULL::bigint
        END AS flagged,
    ((
        CASE
            WHEN (current_runs.day IS NOT NULL) THEN COALESCE(spam.comments, (0)::bigint)
            ELSE NULL::bigint
        END)::double precision / (topics.size)::double precision) AS spam_share,
    current_topic_runs.run_id
   FROM (((public.current_topic_runs
     JOIN public.topics ON ((topics.run_id = current_topic_runs.run_id)))
     LEFT JOIN public.current_runs ON ((current_runs.day = current_topic_runs.day)))
     LEFT JOIN ( SELECT flagged_comments.day,
            flagged_comments.topic_id,
            count(*) AS comments
           FROM ( SELECT queue.day,
                    ( SELECT min(topic_comments.topic_id) AS min_1
                           FROM public.topic_comments
                          WHERE ((topic_comments.run_id = current_topic_runs_1.run_id) AND (topic_comments.comment_id = comments.comment_id))) AS topic_id
                   FROM ((( SELECT DISTINCT moderation_queue.day,
                            moderation_queue.run_id,
                            moderation_queue.cluster_id
                           FROM public.moderation_queue
                          WHERE ((moderation_queue.verdict = 'spam'::text) OR ((moderation_queue.verdict IS NULL) AND (moderation_queue.score >= 50)))) queue
                     JOIN public.current_topic_runs current_topic_runs_1 ON ((current_topic_runs_1.day = queue.day)))
                     JOIN public.comments ON ((comments.cluster_id = queue.cluster_id)))
                  WHERE (comments.run_id = queue.run_id)) flagged_comments
          GROUP BY flagged_comments.day, flagged_comments.topic_id) spam ON (((spam.day = current_topic_runs.day) AND (topics.topic_id = spam.topic_id))));

CREATE SEQUENCE public.verdicts_verdict_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.verdicts_verdict_id_seq OWNED BY public.verdicts.verdict_id;

ALTER TABLE ONLY public.runs ALTER COLUMN run_id SET DEFAULT nextval('public.runs_run_id_seq'::regclass);

ALTER TABLE ONLY public.topic_runs ALTER COLUMN run_id SET DEFAULT nextval('public.topic_runs_run_id_seq'::regclass);

ALTER TABLE ONLY public.verdicts ALTER COLUMN verdict_id SET DEFAULT nextval('public.verdicts_verdict_id_seq'::regclass);

INSERT INTO public.accounts VALUES
	(3, 'flooder', 9, 2, 75, 'posted one text 8 times; 8 comments in probable spam; 6 comments within 5 min; across 5 posts', '[{"sign":"flood","repeats":8},{"sign":"in_spam","in_spam":8},{"sign":"burst","burst":6,"minutes":5},{"sign":"posts","posts":5}]'),
	(4, 'flooder', 9, 2, 75, 'posted one text 8 times; 8 comments in probable spam; 6 comments within 5 min; across 5 posts', '[{"sign":"flood","repeats":8},{"sign":"in_spam","in_spam":8},{"sign":"burst","burst":6,"minutes":5},{"sign":"posts","posts":5}]');

INSERT INTO public.campaign_counter VALUES
	(1, 12);

INSERT INTO public.campaign_variants VALUES
	(8044352814797381841, 1),
	(-9049137277971681762, 4),
	(-8915643194729976651, 7),
	(-6162265029814782746, 5),
	(-2700690580555432790, 3),
	(-1496410167323529070, 2),
	(-241426893752144770, 2),
	(89316581693542849, 9),
	(1998834484133751563, 10),
	(3885851166307523597, 7),
	(5226110071841568731, 6),
	(6055379934237171221, 6),
	(6348012095794095159, 8),
	(-1631175602513196928, 11),
	(7621816808198732862, 12),
	(4655155751676640893, 8);

INSERT INTO public.campaigns VALUES
	(1, '2026-03-01'),
	(2, '2026-03-02'),
	(3, '2026-03-02'),
	(4, '2026-03-02'),
	(5, '2026-03-02'),
	(6, '2026-03-02'),
	(7, '2026-03-02'),
	(8, '2026-03-02'),
	(9, '2026-03-02'),
	(10, '2026-03-02'),
	(11, '2026-03-03'),
	(12, '2026-03-03');

INSERT INTO public.clusters VALUES
	(2000000004, 2, 2000000004, 5, 5, 2, 1, 2, 2, -2116611278606941825, 9080306528050808498, NULL, false, NULL, NULL, NULL, 'Replica watches at factory prices with free shipping to every country', 'replica watches at factory prices', 'soliciting phrases: free shipping', '[{"sign":"phrases","phrases":"free shipping"}]'),
	(2000000001, 2, 2000000001, 2, 88, 3, 2, 3, 3, 7420790093348109735, -7567894879059918925, -168138526234544781, false, 2, NULL, NULL, '本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001', '点数 发票 qq 付款 正规', 'soliciting phrases: 欢迎咨询, 正规发票, 代开, 优惠; same QQ number in 3 comments (123450001); 3 accounts across 3 posts', '[{"sign":"phrases","phrases":"欢迎咨询, 正规发票, 代开, 优惠"},{"sign":"same_contact","kind":"qq","value":"123450001","carriers":3},{"sign":"spread","authors":3,"posts":3}]'),
	(2000000007, 2, 2000000007, 8, 0, 2, 1, 2, 2, 7388184345288929356, 4943657298025445939, NULL, false, 3, NULL, NULL, '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪', '跑得快 老虎 尾巴 奇怪 两只', 'alike, with no other sign of spam', '[{"sign":"nothing"}]'),
	(2000000008, 2, 2000000008, 9, 0, 2, 1, 2, 2, 8426807036359980233, 7770501013428564972, NULL, true, 4, NULL, NULL, '好评返现', '好评', 'a short or common phrase', '[{"sign":"stock"}]'),
	(2000000005, 2, 2000000005, 6, 0, 3, 2, 3, 3, -659258310085371774, -5144606809188249225, NULL, false, 10, NULL, NULL, 'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa', 'alfa bravo charlie delta echo', 'alike, with no other sign of spam', '[{"sign":"nothing"}]'),
	(2000000003, 2, 2000000003, 4, 68, 2, 1, 2, 2, -1559300246715976790, -3828490823771168582, NULL, false, 6, NULL, NULL, '招聘网络兼职打字员在家就能做工资日结时间自由多劳多得', '多劳多得 打字员 兼职 招聘 在家', 'soliciting phrases: 工资日结, 网络兼职, 在家, 招聘; 2 accounts across 2 posts', '[{"sign":"phrases","phrases":"工资日结, 网络兼职, 在家, 招聘"},{"sign":"spread","authors":2,"posts":2}]'),
	(2000000006, 2, 2000000005, 7, 0, 3, 2, 3, 3, 141742247255730518, -3394302624275817843, NULL, false, 11, NULL, NULL, 'mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two', 'mike november oscar papa quebec', 'alike, with no other sign of spam', '[{"sign":"nothing"}]'),
	(2000000009, 2, 2000000009, 10, 0, 2, 1, 2, 2, -5276985394144903775, 6391018281039918092, NULL, false, NULL, NULL, NULL, '春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下', '唱着歌 山岗 风吹 河边 落下', 'alike, with no other sign of spam', '[{"sign":"nothing"}]'),
	(2000000002, 2, 2000000002, 3, 83, 2, 1, 2, 2, 8227174069257339485, 512699389884092923, -453081579758597589, false, 9, NULL, NULL, '无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001', '征信 放款 小额贷款 daikuan0001 抵押', 'soliciting phrases: 加微信, 当天放款, 抵押, 贷款; same WeChat id in 2 comments (daikuan_0001); 2 accounts across 2 posts', '[{"sign":"phrases","phrases":"加微信, 当天放款, 抵押, 贷款"},{"sign":"same_contact","kind":"wechat","value":"daikuan_0001","carriers":2},{"sign":"spread","authors":2,"posts":2}]'),
	(3000000001, 3, 3000000001, 2, 100, 3, 2, 3, 3, 5199981260144447021, -7567894879059918925, -168138526234544781, false, NULL, 2, 0, '本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001', '点数 发票 qq 付款 正规', 'matches a text judged spam; soliciting phrases: 欢迎咨询, 正规发票, 代开, 优惠; carries a contact from a text judged spam; same QQ number in 3 comments (123450001); 3 accounts across 3 posts', '[{"sign":"judged_spam"},{"sign":"phrases","phrases":"欢迎咨询, 正规发票, 代开, 优惠"},{"sign":"spam_contact"},{"sign":"same_contact","kind":"qq","value":"123450001","carriers":3},{"sign":"spread","authors":3,"posts":3}]'),
	(3000000002, 3, 3000000002, 3, 100, 2, 1, 2, 2, -8147840772845957122, 512699389884092923, -453081579758597589, false, NULL, 9, 0, '无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001', '征信 放款 小额贷款 daikuan0001 抵押', 'matches a text judged spam; soliciting phrases: 加微信, 当天放款, 抵押, 贷款; carries a contact from a text judged spam; same WeChat id in 2 comments (daikuan_0001); 2 accounts across 2 posts', '[{"sign":"judged_spam"},{"sign":"phrases","phrases":"加微信, 当天放款, 抵押, 贷款"},{"sign":"spam_contact"},{"sign":"same_contact","kind":"wechat","value":"daikuan_0001","carriers":2},{"sign":"spread","authors":2,"posts":2}]'),
	(3000000003, 3, 3000000003, 6, 97, 3, 2, 3, 3, 5509808654870978658, -5144606809188249225, NULL, false, NULL, 10, 0, 'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa', 'alfa bravo charlie delta echo', 'matches a text judged spam', '[{"sign":"judged_spam"}]'),
	(3000000004, 3, 3000000003, 7, 97, 3, 2, 3, 3, -8973762021639201005, -3394302624275817843, NULL, false, NULL, 11, 0, 'mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two', 'mike november oscar papa quebec', 'matches a text judged spam', '[{"sign":"judged_spam"}]'),
	(3000000005, 3, 3000000005, 9, 82, 2, 1, 2, 2, -5900246309077363062, 7770501013428564972, NULL, true, NULL, NULL, NULL, '好评返现', '好评', 'matches a text judged spam', '[{"sign":"judged_spam"}]'),
	(3000000006, 3, 3000000006, 4, 68, 2, 1, 2, 2, -6206383687308208031, -3828490823771168582, NULL, false, NULL, NULL, NULL, '招聘网络兼职打字员在家就能做工资日结时间自由多劳多得', '多劳多得 打字员 兼职 招聘 在家', 'soliciting phrases: 工资日结, 网络兼职, 在家, 招聘; 2 accounts across 2 posts', '[{"sign":"phrases","phrases":"工资日结, 网络兼职, 在家, 招聘"},{"sign":"spread","authors":2,"posts":2}]'),
	(3000000007, 3, 3000000007, 11, 63, 8, 1, 1, 5, 230240646934306002, -2215394125486877995, NULL, false, NULL, NULL, NULL, '快来看看我的主页每天都有惊喜等着你😀', '主页 惊喜 每天 看看', '8 such comments from one account; across 5 posts; 5 comments within 4 min', '[{"sign":"one_account","repeats":8},{"sign":"posts","posts":5},{"sign":"burst","burst":5,"minutes":4}]'),
	(3000000008, 3, 3000000008, 5, 5, 2, 1, 2, 2, -4943158321861930612, 9080306528050808498, NULL, false, NULL, NULL, NULL, 'Replica watches at factory prices with free shipping to every country', 'replica watches at factory prices', 'soliciting phrases: free shipping', '[{"sign":"phrases","phrases":"free shipping"}]'),
	(3000000009, 3, 3000000009, 12, 5, 2, 1, 2, 2, 3848503502723223664, 174790653624974146, NULL, false, NULL, NULL, NULL, '出售各类游戏账号装备金币价格全网最低安全可靠秒发货', '发货 安全可靠 全网 账号 金币', 'soliciting phrases: 出售', '[{"sign":"phrases","phrases":"出售"}]'),
	(3000000010, 3, 3000000010, 8, 0, 3, 1, 3, 2, 8512425899709727728, 4943657298025445939, NULL, false, NULL, 3, 0, '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪', '跑得快 老虎 尾巴 奇怪 两只', 'judged ok', '[{"sign":"judged_ok"}]'),
	(3000000011, 3, 3000000011, 10, 0, 2, 1, 2, 2, -1573416298264488232, 6391018281039918092, NULL, false, NULL, NULL, NULL, '春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下', '唱着歌 山岗 风吹 河边 落下', 'alike, with no other sign of spam', '[{"sign":"nothing"}]'),
	(4000000001, 4, 4000000001, 2, 100, 3, 2, 3, 3, 5199981260144447021, -7567894879059918925, -168138526234544781, false, NULL, 2, 0, '本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001', '点数 发票 qq 付款 正规', 'matches a text judged spam; soliciting phrases: 欢迎咨询, 正规发票, 代开, 优惠; carries a contact from a text judged spam; same QQ number in 3 comments (123450001); 3 accounts across 3 posts', '[{"sign":"judged_spam"},{"sign":"phrases","phrases":"欢迎咨询, 正规发票, 代开, 优惠"},{"sign":"spam_contact"},{"sign":"same_contact","kind":"qq","value":"123450001","carriers":3},{"sign":"spread","authors":3,"posts":3}]'),
	(4000000002, 4, 4000000002, 3, 100, 2, 1, 2, 2, -8147840772845957122, 512699389884092923, -453081579758597589, false, NULL, 9, 0, '无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001', '征信 放款 小额贷款 daikuan0001 抵押', 'matches a text judged spam; soliciting phrases: 加微信, 当天放款, 抵押, 贷款; carries a contact from a text judged spam; same WeChat id in 2 comments (daikuan_0001); 2 accounts across 2 posts', '[{"sign":"judged_spam"},{"sign":"phrases","phrases":"加微信, 当天放款, 抵押, 贷款"},{"sign":"spam_contact"},{"sign":"same_contact","kind":"wechat","value":"daikuan_0001","carriers":2},{"sign":"spread","authors":2,"posts":2}]'),
	(4000000003, 4, 4000000003, 6, 97, 3, 2, 3, 3, 5509808654870978658, -5144606809188249225, NULL, false, NULL, 10, 0, 'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa', 'alfa bravo charlie delta echo', 'matches a text judged spam', '[{"sign":"judged_spam"}]'),
	(4000000004, 4, 4000000003, 7, 97, 3, 2, 3, 3, -8973762021639201005, -3394302624275817843, NULL, false, NULL, 11, 0, 'mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two', 'mike november oscar papa quebec', 'matches a text judged spam', '[{"sign":"judged_spam"}]'),
	(4000000005, 4, 4000000005, 9, 82, 2, 1, 2, 2, -5900246309077363062, 7770501013428564972, NULL, true, NULL, NULL, NULL, '好评返现', '好评', 'matches a text judged spam', '[{"sign":"judged_spam"}]'),
	(4000000006, 4, 4000000006, 11, 63, 8, 1, 1, 5, 230240646934306002, -2215394125486877995, NULL, false, NULL, NULL, NULL, '快来看看我的主页每天都有惊喜等着你😀', '主页 惊喜 每天 看看', '8 such comments from one account; across 5 posts; 5 comments within 4 min', '[{"sign":"one_account","repeats":8},{"sign":"posts","posts":5},{"sign":"burst","burst":5,"minutes":4}]'),
	(4000000007, 4, 4000000007, 8, 0, 3, 1, 3, 2, 8512425899709727728, 4943657298025445939, NULL, false, NULL, 3, 0, '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪', '跑得快 老虎 尾巴 奇怪 两只', 'judged ok', '[{"sign":"judged_ok"}]'),
	(5000000001, 5, 5000000001, 2, 100, 3, 2, 3, 3, 8072431494321992312, -7567894879059918925, -168138526234544781, false, NULL, 2, 0, '本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001', '点数 发票 qq 付款 正规', 'matches a text judged spam; soliciting phrases: 欢迎咨询, 正规发票, 代开, 优惠; carries a contact from a text judged spam; same QQ number in 3 comments (123450001); 3 accounts across 3 posts', '[{"sign":"judged_spam"},{"sign":"phrases","phrases":"欢迎咨询, 正规发票, 代开, 优惠"},{"sign":"spam_contact"},{"sign":"same_contact","kind":"qq","value":"123450001","carriers":3},{"sign":"spread","authors":3,"posts":3}]'),
	(5000000002, 5, 5000000002, 1, 99, 2, 1, 2, 2, -8459253804929378241, -7444111497992060715, NULL, false, NULL, 1, 0, '线上真人娱乐城注册就送彩金提款秒到账信誉第一', '信誉第一 提款 娱乐城 真人 注册', 'matches a text judged spam; soliciting phrases: 注册就送, 到账, 娱乐城, 彩金; 2 accounts across 2 posts', '[{"sign":"judged_spam"},{"sign":"phrases","phrases":"注册就送, 到账, 娱乐城, 彩金"},{"sign":"spread","authors":2,"posts":2}]'),
	(5000000003, 5, 5000000003, 9, 82, 2, 1, 2, 2, 7612112606189937125, 7770501013428564972, NULL, true, NULL, NULL, NULL, '好评返现', '好评', 'matches a text judged spam', '[{"sign":"judged_spam"}]'),
	(5000000004, 5, 5000000004, 8, 40, 3, 2, 3, 2, 929635279868782390, 4943657298025445939, -1148698595831901766, false, NULL, NULL, NULL, '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪', '跑得快 老虎 尾巴 奇怪 两只', 'judged ok before, but now has a new contact; carries QQ number 123450002; judged ok', '[{"sign":"new_contact"},{"sign":"one_contact","kind":"qq","value":"123450002"},{"sign":"judged_ok"}]'),
	(5000000005, 5, 5000000005, 12, 5, 2, 1, 2, 2, 4666753802222832104, 174790653624974146, NULL, false, NULL, NULL, NULL, '出售各类游戏账号装备金币价格全网最低安全可靠秒发货', '发货 安全可靠 全网 账号 金币', 'soliciting phrases: 出售', '[{"sign":"phrases","phrases":"出售"}]'),
	(6000000001, 6, 6000000001, NULL, 100, 3, 2, 3, 3, 8072431494321992312, -7567894879059918925, -168138526234544781, false, NULL, 2, 0, '本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001', '点数 发票 qq 付款 正规', 'matches a text judged spam; soliciting phrases: 欢迎咨询, 正规发票, 代开, 优惠; carries a contact from a text judged spam; same QQ number in 3 comments (123450001); 3 accounts across 3 posts', '[{"sign":"judged_spam"},{"sign":"phrases","phrases":"欢迎咨询, 正规发票, 代开, 优惠"},{"sign":"spam_contact"},{"sign":"same_contact","kind":"qq","value":"123450001","carriers":3},{"sign":"spread","authors":3,"posts":3}]'),
	(6000000002, 6, 6000000002, NULL, 99, 2, 1, 2, 2, -8459253804929378241, -7444111497992060715, NULL, false, NULL, 1, 0, '线上真人娱乐城注册就送彩金提款秒到账信誉第一', '信誉第一 提款 娱乐城 真人 注册', 'matches a text judged spam; soliciting phrases: 注册就送, 到账, 娱乐城, 彩金; 2 accounts across 2 posts', '[{"sign":"judged_spam"},{"sign":"phrases","phrases":"注册就送, 到账, 娱乐城, 彩金"},{"sign":"spread","authors":2,"posts":2}]'),
	(6000000003, 6, 6000000003, NULL, 82, 2, 1, 2, 2, 7612112606189937125, 7770501013428564972, NULL, true, NULL, NULL, NULL, '好评返现', '好评', 'matches a text judged spam', '[{"sign":"judged_spam"}]'),
	(6000000004, 6, 6000000004, NULL, 40, 3, 2, 3, 2, 929635279868782390, 4943657298025445939, -1148698595831901766, false, NULL, NULL, NULL, '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪', '跑得快 老虎 尾巴 奇怪 两只', 'judged ok before, but now has a new contact; carries QQ number 123450002; judged ok', '[{"sign":"new_contact"},{"sign":"one_contact","kind":"qq","value":"123450002"},{"sign":"judged_ok"}]');

INSERT INTO public.comments VALUES
	(2, 1, 2000000001, -1496410167323529070, 1, true, false, NULL, 'c201', 'seller1', 'p1', '2026-03-02 02:01:00+00', '本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
	(2, 2, 2000000001, -1496410167323529070, 1, false, false, NULL, 'c202', 'seller2', 'p2', '2026-03-02 02:02:00+00', '本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
	(2, 3, 2000000001, -241426893752144770, 0.944444, false, false, NULL, 'c203', 'seller3', 'p3', '2026-03-02 02:03:00+00', '你好本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
	(2, 4, 2000000002, -2700690580555432790, 1, true, false, NULL, 'c208', 'lender1', 'p3', '2026-03-02 02:08:00+00', '无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001'),
	(2, 5, 2000000002, -2700690580555432790, 1, false, false, NULL, 'c209', 'lender2', 'p4', '2026-03-02 02:09:00+00', '无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001'),
	(2, 6, 2000000003, -9049137277971681762, 1, true, false, NULL, 'c210', 'recruiter1', 'p0', '2026-03-02 02:10:00+00', '招聘网络兼职打字员在家就能做工资日结时间自由多劳多得'),
	(2, 7, 2000000003, -9049137277971681762, 1, false, false, NULL, 'c211', 'recruiter2', 'p1', '2026-03-02 02:11:00+00', '招聘网络兼职打字员在家就能做工资日结时间自由多劳多得'),
	(2, 8, 2000000004, -6162265029814782746, 1, true, false, NULL, 'c214', 'watch1', 'p4', '2026-03-02 02:14:00+00', 'Replica watches at factory prices with free shipping to every country'),
	(2, 9, 2000000004, -6162265029814782746, 1, false, false, NULL, 'c215', 'watch2', 'p0', '2026-03-02 02:15:00+00', 'Replica watches at factory prices with free shipping to every country'),
	(2, 10, 2000000005, 5226110071841568731, 1, true, false, NULL, 'c216', 'drifter0', 'p1', '2026-03-02 02:16:00+00', 'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa'),
	(2, 11, 2000000005, 5226110071841568731, 1, false, false, NULL, 'c217', 'drifter0b', 'p2', '2026-03-02 02:17:00+00', 'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa'),
	(2, 12, 2000000005, 6055379934237171221, 0.619048, false, false, NULL, 'c218', 'drifter1', 'p3', '2026-03-02 02:18:00+00', 'echo foxtrot golf hotel india juliett kilo lima mike november oscar papa quebec romeo sierra tango'),
	(2, 13, 2000000006, -8915643194729976651, 0.578947, false, false, NULL, 'c219', 'drifter2', 'p4', '2026-03-02 02:19:00+00', 'india juliett kilo lima mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray'),
	(2, 14, 2000000006, 3885851166307523597, 1, true, false, NULL, 'c220', 'drifter3', 'p0', '2026-03-02 02:20:00+00', 'mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two'),
	(2, 15, 2000000006, 3885851166307523597, 1, false, false, NULL, 'c221', 'drifter3b', 'p1', '2026-03-02 02:21:00+00', 'mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two'),
	(2, 16, 2000000007, 6348012095794095159, 1, true, false, NULL, 'c204', 'fan1', 'p4', '2026-03-02 02:04:00+00', '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
	(2, 17, 2000000007, 6348012095794095159, 1, false, false, NULL, 'c205', 'fan2', 'p0', '2026-03-02 02:05:00+00', '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
	(2, 18, 2000000008, 89316581693542849, 1, true, false, NULL, 'c206', 'shill1', 'p1', '2026-03-02 02:06:00+00', '好评返现'),
	(2, 19, 2000000008, 89316581693542849, 1, false, false, NULL, 'c207', 'shill2', 'p2', '2026-03-02 02:07:00+00', '好评返现'),
	(2, 20, 2000000009, 1998834484133751563, 1, true, false, NULL, 'c212', 'poet1', 'p2', '2026-03-02 02:12:00+00', '春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下'),
	(2, 21, 2000000009, 1998834484133751563, 1, false, false, NULL, 'c213', 'poet2', 'p3', '2026-03-02 02:13:00+00', '春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下'),
	(3, 1, 3000000001, -1496410167323529070, 1, true, false, 2, 'c301', 'seller1', 'p1', '2026-03-03 02:01:00+00', '本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
	(3, 2, 3000000001, -1496410167323529070, 1, false, false, 2, 'c302', 'seller2', 'p2', '2026-03-03 02:02:00+00', '本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
	(3, 3, 3000000001, -241426893752144770, 0.944444, false, false, 2, 'c303', 'seller3', 'p3', '2026-03-03 02:03:00+00', '你好本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
	(3, 4, 3000000002, -2700690580555432790, 1, true, false, 9, 'c308', 'lender1', 'p3', '2026-03-03 02:08:00+00', '无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001'),
	(3, 5, 3000000002, -2700690580555432790, 1, false, false, 9, 'c309', 'lender2', 'p4', '2026-03-03 02:09:00+00', '无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001'),
	(3, 6, 3000000003, 5226110071841568731, 1, true, false, 10, 'c316', 'drifter0', 'p1', '2026-03-03 02:16:00+00', 'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa'),
	(3, 7, 3000000003, 5226110071841568731, 1, false, false, 10, 'c317', 'drifter0b', 'p2', '2026-03-03 02:17:00+00', 'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa'),
	(3, 8, 3000000003, 6055379934237171221, 0.619048, false, false, 10, 'c318', 'drifter1', 'p3', '2026-03-03 02:18:00+00', 'echo foxtrot golf hotel india juliett kilo lima mike november oscar papa quebec romeo sierra tango'),
	(3, 9, 3000000004, -8915643194729976651, 0.578947, false, false, 11, 'c319', 'drifter2', 'p4', '2026-03-03 02:19:00+00', 'india juliett kilo lima mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray'),
	(3, 10, 3000000004, 3885851166307523597, 1, true, false, 11, 'c320', 'drifter3', 'p0', '2026-03-03 02:20:00+00', 'mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two'),
	(3, 11, 3000000004, 3885851166307523597, 1, false, false, 11, 'c321', 'drifter3b', 'p1', '2026-03-03 02:21:00+00', 'mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two'),
	(3, 12, 3000000005, 89316581693542849, 1, true, false, 4, 'c306', 'shill1', 'p1', '2026-03-03 02:06:00+00', '好评返现'),
	(3, 13, 3000000005, 89316581693542849, 1, false, false, NULL, 'c307', 'customer', 'p2', '2026-03-03 02:07:00+00', '好评返现'),
	(3, 14, 3000000006, -9049137277971681762, 1, true, false, NULL, 'c310', 'recruiter1', 'p0', '2026-03-03 02:10:00+00', '招聘网络兼职打字员在家就能做工资日结时间自由多劳多得'),
	(3, 15, 3000000006, -9049137277971681762, 1, false, false, NULL, 'c311', 'recruiter2', 'p1', '2026-03-03 02:11:00+00', '招聘网络兼职打字员在家就能做工资日结时间自由多劳多得'),
	(3, 16, 3000000007, -1631175602513196928, 1, true, false, NULL, 'c322', 'flooder', 'p2', '2026-03-03 02:22:00+00', '快来看看我的主页每天都有惊喜等着你😀'),
	(3, 17, 3000000007, -1631175602513196928, 1, false, false, NULL, 'c323', 'flooder', 'p3', '2026-03-03 02:23:00+00', '快来看看我的主页每天都有惊喜等着你😀'),
	(3, 18, 3000000007, -1631175602513196928, 1, false, false, NULL, 'c324', 'flooder', 'p4', '2026-03-03 02:24:00+00', '快来看看我的主页每天都有惊喜等着你😀'),
	(3, 19, 3000000007, -1631175602513196928, 1, false, false, NULL, 'c325', 'flooder', 'p0', '2026-03-03 02:25:00+00', '快来看看我的主页每天都有惊喜等着你😀'),
	(3, 20, 3000000007, -1631175602513196928, 1, false, false, NULL, 'c326', 'flooder', 'p1', '2026-03-03 02:26:00+00', '快来看看我的主页每天都有惊喜等着你😀'),
	(3, 21, 3000000007, -1631175602513196928, 1, false, false, NULL, 'c327', 'flooder', 'p2', '2026-03-03 02:27:00+00', '快来看看我的主页每天都有惊喜等着你😀'),
	(3, 22, 3000000007, -1631175602513196928, 1, false, false, NULL, 'c328', 'flooder', 'p3', '2026-03-03 02:28:00+00', '快来看看我的主页每天都有惊喜等着你😀'),
	(3, 23, 3000000007, -1631175602513196928, 1, false, false, NULL, 'c329', 'flooder', 'p4', '2026-03-03 02:29:00+00', '快来看看我的主页每天都有惊喜等着你😀'),
	(3, 24, 3000000008, -6162265029814782746, 1, true, false, NULL, 'c314', 'watch1', 'p4', '2026-03-03 02:14:00+00', 'Replica watches at factory prices with free shipping to every country'),
	(3, 25, 3000000008, -6162265029814782746, 1, false, false, NULL, 'c315', 'watch2', 'p0', '2026-03-03 02:15:00+00', 'Replica watches at factory prices with free shipping to every country'),
	(3, 26, 3000000009, 7621816808198732862, 1, true, false, NULL, 'c331', 'gamer1', 'p1', '2026-03-03 02:31:00+00', '出售各类游戏账号装备金币价格全网最低安全可靠秒发货'),
	(3, 27, 3000000009, 7621816808198732862, 1, false, false, NULL, 'c332', 'gamer2', 'p2', '2026-03-03 02:32:00+00', '出售各类游戏账号装备金币价格全网最低安全可靠秒发货'),
	(3, 28, 3000000010, 6348012095794095159, 1, true, false, 3, 'c304', 'fan1', 'p4', '2026-03-03 02:04:00+00', '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
	(3, 29, 3000000010, 6348012095794095159, 1, false, false, 3, 'c305', 'fan2', 'p0', '2026-03-03 02:05:00+00', '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
	(3, 30, 3000000010, 6348012095794095159, 1, false, false, 3, 'c330', 'flooder', 'p0', '2026-03-03 02:30:00+00', '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
	(3, 31, 3000000011, 1998834484133751563, 1, true, false, NULL, 'c312', 'poet1', 'p2', '2026-03-03 02:12:00+00', '春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下'),
	(3, 32, 3000000011, 1998834484133751563, 1, false, false, NULL, 'c313', 'poet2', 'p3', '2026-03-03 02:13:00+00', '春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下'),
	(4, 1, 4000000001, -1496410167323529070, 1, true, false, 2, 'c301', 'seller1', 'p1', '2026-03-03 02:01:00+00', '本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
	(4, 2, 4000000001, -1496410167323529070, 1, false, false, 2, 'c302', 'seller2', 'p2', '2026-03-03 02:02:00+00', '本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
	(4, 3, 4000000001, -241426893752144770, 0.944444, false, false, 2, 'c303', 'seller3', 'p3', '2026-03-03 02:03:00+00', '你好本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
	(4, 4, 4000000002, -2700690580555432790, 1, true, false, 9, 'c308', 'lender1', 'p3', '2026-03-03 02:08:00+00', '无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001'),
	(4, 5, 4000000002, -2700690580555432790, 1, false, false, 9, 'c309', 'lender2', 'p4', '2026-03-03 02:09:00+00', '无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001'),
	(4, 6, 4000000003, 5226110071841568731, 1, true, false, 10, 'c316', 'drifter0', 'p1', '2026-03-03 02:16:00+00', 'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa'),
	(4, 7, 4000000003, 5226110071841568731, 1, false, false, 10, 'c317', 'drifter0b', 'p2', '2026-03-03 02:17:00+00', 'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa'),
	(4, 8, 4000000003, 6055379934237171221, 0.619048, false, false, 10, 'c318', 'drifter1', 'p3', '2026-03-03 02:18:00+00', 'echo foxtrot golf hotel india juliett kilo lima mike november oscar papa quebec romeo sierra tango'),
	(4, 9, 4000000004, -8915643194729976651, 0.578947, false, false, 11, 'c319', 'drifter2', 'p4', '2026-03-03 02:19:00+00', 'india juliett kilo lima mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray'),
	(4, 10, 4000000004, 3885851166307523597, 1, true, false, 11, 'c320', 'drifter3', 'p0', '2026-03-03 02:20:00+00', 'mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two'),
	(4, 11, 4000000004, 3885851166307523597, 1, false, false, 11, 'c321', 'drifter3b', 'p1', '2026-03-03 02:21:00+00', 'mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two'),
	(4, 12, 4000000005, 89316581693542849, 1, true, false, 4, 'c306', 'shill1', 'p1', '2026-03-03 02:06:00+00', '好评返现'),
	(4, 13, 4000000005, 89316581693542849, 1, false, false, NULL, 'c307', 'customer', 'p2', '2026-03-03 02:07:00+00', '好评返现'),
	(4, 14, 4000000006, -1631175602513196928, 1, true, false, NULL, 'c322', 'flooder', 'p2', '2026-03-03 02:22:00+00', '快来看看我的主页每天都有惊喜等着你😀'),
	(4, 15, 4000000006, -1631175602513196928, 1, false, false, NULL, 'c323', 'flooder', 'p3', '2026-03-03 02:23:00+00', '快来看看我的主页每天都有惊喜等着你😀'),
	(4, 16, 4000000006, -1631175602513196928, 1, false, false, NULL, 'c324', 'flooder', 'p4', '2026-03-03 02:24:00+00', '快来看看我的主页每天都有惊喜等着你😀'),
	(4, 17, 4000000006, -1631175602513196928, 1, false, false, NULL, 'c325', 'flooder', 'p0', '2026-03-03 02:25:00+00', '快来看看我的主页每天都有惊喜等着你😀'),
	(4, 18, 4000000006, -1631175602513196928, 1, false, false, NULL, 'c326', 'flooder', 'p1', '2026-03-03 02:26:00+00', '快来看看我的主页每天都有惊喜等着你😀'),
	(4, 19, 4000000006, -1631175602513196928, 1, false, false, NULL, 'c327', 'flooder', 'p2', '2026-03-03 02:27:00+00', '快来看看我的主页每天都有惊喜等着你😀'),
	(4, 20, 4000000006, -1631175602513196928, 1, false, false, NULL, 'c328', 'flooder', 'p3', '2026-03-03 02:28:00+00', '快来看看我的主页每天都有惊喜等着你😀'),
	(4, 21, 4000000006, -1631175602513196928, 1, false, false, NULL, 'c329', 'flooder', 'p4', '2026-03-03 02:29:00+00', '快来看看我的主页每天都有惊喜等着你😀'),
	(4, 22, 4000000007, 6348012095794095159, 1, true, false, 3, 'c304', 'fan1', 'p4', '2026-03-03 02:04:00+00', '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
	(4, 23, 4000000007, 6348012095794095159, 1, false, false, 3, 'c305', 'fan2', 'p0', '2026-03-03 02:05:00+00', '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
	(4, 24, 4000000007, 6348012095794095159, 1, false, false, 3, 'c330', 'flooder', 'p0', '2026-03-03 02:30:00+00', '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
	(5, 1, 5000000001, -1496410167323529070, 1, true, false, 2, 'c403', 'seller1', 'p3', '2026-03-04 02:03:00+00', '本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
	(5, 2, 5000000001, -1496410167323529070, 1, false, false, 2, 'c404', 'seller2', 'p4', '2026-03-04 02:04:00+00', '本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
	(5, 3, 5000000001, -241426893752144770, 0.944444, false, false, 2, 'c405', 'seller3', 'p0', '2026-03-04 02:05:00+00', '你好本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
	(5, 4, 5000000002, 8044352814797381841, 1, true, false, 1, 'c401', 'casino1', 'p1', '2026-03-04 02:01:00+00', '线上真人娱乐城注册就送彩金提款秒到账信誉第一'),
	(5, 5, 5000000002, 8044352814797381841, 1, false, false, 1, 'c402', 'casino2', 'p2', '2026-03-04 02:02:00+00', '线上真人娱乐城注册就送彩金提款秒到账信誉第一'),
	(5, 6, 5000000003, 89316581693542849, 1, true, false, 4, 'c408', 'shill1', 'p3', '2026-03-04 02:08:00+00', '好评返现'),
	(5, 7, 5000000003, 89316581693542849, 1, false, false, NULL, 'c409', 'customer', 'p4', '2026-03-04 02:09:00+00', '好评返现'),
	(5, 8, 5000000004, 6348012095794095159, 1, true, false, 3, 'c406', 'fan1', 'p1', '2026-03-04 02:06:00+00', '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
	(5, 9, 5000000004, 6348012095794095159, 1, false, false, 3, 'c407', 'fan2', 'p2', '2026-03-04 02:07:00+00', '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
	(5, 10, 5000000004, 4655155751676640893, 0.818182, false, false, NULL, 'c412', 'mimic', 'p2', '2026-03-04 02:12:00+00', '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪 QQ 123450002'),
	(5, 11, 5000000005, 7621816808198732862, 1, true, false, NULL, 'c410', 'gamer1', 'p0', '2026-03-04 02:10:00+00', '出售各类游戏账号装备金币价格全网最低安全可靠秒发货'),
	(5, 12, 5000000005, 7621816808198732862, 1, false, false, NULL, 'c411', 'gamer2', 'p1', '2026-03-04 02:11:00+00', '出售各类游戏账号装备金币价格全网最低安全可靠秒发货'),
	(5, 13, NULL, -4555415281005329311, NULL, false, false, NULL, 'c413', 'helper', 'p3', '2026-03-04 02:13:00+00', '有问题可以发邮件给 help@example.com 找我'),
	(6, 1, 6000000001, -1496410167323529070, 1, true, false, 2, 'c403', 'seller1', 'p3', '2026-03-04 02:03:00+00', '本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
	(6, 2, 6000000001, -1496410167323529070, 1, false, false, 2, 'c404', 'seller2', 'p4', '2026-03-04 02:04:00+00', '本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
	(6, 3, 6000000001, -241426893752144770, 0.944444, false, false, 2, 'c405', 'seller3', 'p0', '2026-03-04 02:05:00+00', '你好本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
	(6, 4, 6000000002, 8044352814797381841, 1, true, false, 1, 'c401', 'casino1', 'p1', '2026-03-04 02:01:00+00', '线上真人娱乐城注册就送彩金提款秒到账信誉第一'),
	(6, 5, 6000000002, 8044352814797381841, 1, false, false, 1, 'c402', 'casino2', 'p2', '2026-03-04 02:02:00+00', '线上真人娱乐城注册就送彩金提款秒到账信誉第一'),
	(6, 6, 6000000003, 89316581693542849, 1, true, false, 4, 'c408', 'shill1', 'p3', '2026-03-04 02:08:00+00', '好评返现'),
	(6, 7, 6000000003, 89316581693542849, 1, false, false, NULL, 'c409', 'customer', 'p4', '2026-03-04 02:09:00+00', '好评返现'),
	(6, 8, 6000000004, 6348012095794095159, 1, true, false, 3, 'c406', 'fan1', 'p1', '2026-03-04 02:06:00+00', '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
	(6, 9, 6000000004, 6348012095794095159, 1, false, false, 3, 'c407', 'fan2', 'p2', '2026-03-04 02:07:00+00', '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
	(6, 10, 6000000004, 4655155751676640893, 0.818182, false, false, NULL, 'c412', 'mimic', 'p2', '2026-03-04 02:12:00+00', '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪 QQ 123450002'),
	(6, 11, NULL, -4555415281005329311, NULL, false, false, NULL, 'c413', 'helper', 'p3', '2026-03-04 02:13:00+00', '有问题可以发邮件给 help@example.com 找我'),
	(7, 1, NULL, -1768727715897595350, NULL, false, true, NULL, 'c503', 'bot2', 'p3', '2026-03-05 02:03:00+00', 'delta bravo charlie alfa foxtrot echo golf india hotel'),
	(7, 2, NULL, 4452020760559638973, NULL, false, true, NULL, 'c511', 'bot10', 'p1', '2026-03-05 02:11:00+00', 'india foxtrot golf echo charlie delta bravo alfa hotel'),
	(7, 3, NULL, -3669327637167778184, NULL, false, true, NULL, 'c518', 'bot17', 'p3', '2026-03-05 02:18:00+00', 'foxtrot hotel delta alfa india charlie bravo golf echo'),
	(7, 4, NULL, -3937155398780609065, NULL, false, true, NULL, 'c521', 'bot20', 'p1', '2026-03-05 02:21:00+00', 'india hotel bravo echo alfa delta charlie golf foxtrot');

INSERT INTO public.contacts VALUES
	(2, 1, 'qq', '123450001', 2000000001),
	(2, 2, 'qq', '123450001', 2000000001),
	(2, 3, 'qq', '123450001', 2000000001),
	(2, 4, 'wechat', 'daikuan_0001', 2000000002),
	(2, 5, 'wechat', 'daikuan_0001', 2000000002),
	(3, 1, 'qq', '123450001', 3000000001),
	(3, 2, 'qq', '123450001', 3000000001),
	(3, 3, 'qq', '123450001', 3000000001),
	(3, 4, 'wechat', 'daikuan_0001', 3000000002),
	(3, 5, 'wechat', 'daikuan_0001', 3000000002),
	(4, 1, 'qq', '123450001', 4000000001),
	(4, 2, 'qq', '123450001', 4000000001),
	(4, 3, 'qq', '123450001', 4000000001),
	(4, 4, 'wechat', 'daikuan_0001', 4000000002),
	(4, 5, 'wechat', 'daikuan_0001', 4000000002),
	(5, 1, 'qq', '123450001', 5000000001),
	(5, 2, 'qq', '123450001', 5000000001),
	(5, 3, 'qq', '123450001', 5000000001),
	(5, 10, 'qq', '123450002', 5000000004),
	(5, 13, 'email', 'help@example.com', NULL),
	(6, 1, 'qq', '123450001', 6000000001),
	(6, 2, 'qq', '123450001', 6000000001),
	(6, 3, 'qq', '123450001', 6000000001),
	(6, 10, 'qq', '123450002', 6000000004),
	(6, 11, 'email', 'help@example.com', NULL);

INSERT INTO public.current_runs VALUES
	('2026-03-02', 2),
	('2026-03-03', 3),
	('2026-03-04', 5),
	('2026-03-05', 7);

INSERT INTO public.current_topic_runs VALUES
	('2026-03-03', 1);

INSERT INTO public.judged_authors VALUES
	(4, 'shill1'),
	(4, 'shill2');

INSERT INTO public.judged_clusters VALUES
	(-4160507656665401457, 1),
	(7420790093348109735, 2),
	(7388184345288929356, 3),
	(8426807036359980233, 4),
	(-1559300246715976790, 5),
	(-1559300246715976790, 6),
	(-5276985394144903775, 7),
	(8227174069257339485, 8),
	(8227174069257339485, 9),
	(-659258310085371774, 10),
	(141742247255730518, 11);

INSERT INTO public.judged_contacts VALUES
	(2, 'qq', '123450001'),
	(8, 'wechat', 'daikuan_0001'),
	(9, 'wechat', 'daikuan_0001');

INSERT INTO public.judged_texts VALUES
	(1, '2026-03-01', false, '线上真人娱乐城注册就送彩金提款秒到账信誉第一', '{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}'),
	(2, '2026-03-02', false, '本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001', '{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}'),
	(3, '2026-03-02', false, '两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪', '{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}'),
	(4, '2026-03-02', true, '好评返现', '{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}'),
	(5, '2026-03-02', false, '招聘网络兼职打字员在家就能做工资日结时间自由多劳多得', '{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}'),
	(6, '2026-03-02', false, '招聘网络兼职打字员在家就能做工资日结时间自由多劳多得', '{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}'),
	(7, '2026-03-02', false, '春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下', '{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}'),
	(8, '2026-03-02', false, '无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001', '{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}'),
	(9, '2026-03-02', false, '无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001', '{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}'),
	(10, '2026-03-02', false, 'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa', '{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}'),
	(11, '2026-03-02', false, 'mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two', '{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}');

INSERT INTO public.microclust_version VALUES
	('0001');

INSERT INTO public.rejects VALUES
	(5, 1, 'line 17', 'The row should have 5 cells and has 7', 'c499,a,p1,2026-03-04 11:00:00,too,many,fields'),
	(6, 1, 'line 17', 'The row should have 5 cells and has 7', 'c499,a,p1,2026-03-04 11:00:00,too,many,fields');

INSERT INTO public.runs VALUES
	(2, '26a1a5f4b231bcab46af04d9ba0d02ce', '2026-03-02', '/tmp/dumps/day2.csv', '{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10,"split_size":100000,"grouping":"tight","merge":"exact","min_size":2,"encoding":null,"text_column":null,"id_column":null,"author_column":null,"post_column":null,"time_column":null,"timezone":"Asia/Shanghai","day":"2026-03-02","phrases":[],"ignore_phrases":[],"allow_texts":[],"allow_authors":[],"allow_domains":[],"publish":true}', '0.1.0', '2027-01-07 10:36:50.161863+00', '2027-01-07 10:36:50.161863+00', '2fbc593564db792e', 9, 3, 0, 23, 21, 2, 0, 0, 0, 0),
	(4, '489c794fab319de648a1ea24a13ec74c', '2026-03-03', '/tmp/dumps/day3.csv', '{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10,"split_size":100000,"grouping":"tight","merge":"exact","min_size":3,"encoding":null,"text_column":null,"id_column":null,"author_column":null,"post_column":null,"time_column":null,"timezone":"Asia/Shanghai","day":"2026-03-03","phrases":[],"ignore_phrases":[],"allow_texts":[],"allow_authors":[],"allow_domains":[],"publish":true}', '0.1.0', '2027-01-07 10:36:53.845481+00', '2027-01-07 10:36:53.845481+00', '74d1984dcb50d29f', 7, 6, 0, 34, 24, 10, 0, 0, 0, 0),
	(3, '85eef36eca084ec04107bcae285b9c38', '2026-03-03', '/tmp/dumps/day3.csv', '{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10,"split_size":100000,"grouping":"tight","merge":"exact","min_size":2,"encoding":null,"text_column":null,"id_column":null,"author_column":null,"post_column":null,"time_column":null,"timezone":"Asia/Shanghai","day":"2026-03-03","phrases":[],"ignore_phrases":[],"allow_texts":[],"allow_authors":[],"allow_domains":[],"publish":true}', '0.1.0', '2027-01-07 10:36:52.644884+00', '2027-01-07 10:36:54.00869+00', '74d1984dcb50d29f', 11, 7, 0, 34, 32, 2, 0, 0, 0, 0),
	(5, 'c8d6222bbe626a3f58d35107508cd816', '2026-03-04', '/tmp/dumps/day4.csv', '{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10,"split_size":100000,"grouping":"tight","merge":"exact","min_size":2,"encoding":null,"text_column":null,"id_column":null,"author_column":null,"post_column":null,"time_column":null,"timezone":"Asia/Shanghai","day":"2026-03-04","phrases":[],"ignore_phrases":[],"allow_texts":[],"allow_authors":[],"allow_domains":[],"publish":true}', '0.1.0', '2027-01-07 10:36:55.065555+00', '2027-01-07 10:36:55.065555+00', '74d1984dcb50d29f', 5, 3, 0, 16, 12, 3, 0, 0, 0, 1),
	(6, '9ebf4e4de957503351a6ed9e6e01124a', '2026-03-04', '/tmp/dumps/day4.csv', '{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10,"split_size":100000,"grouping":"tight","merge":"exact","min_size":3,"encoding":null,"text_column":null,"id_column":null,"author_column":null,"post_column":null,"time_column":null,"timezone":"Asia/Shanghai","day":"2026-03-04","phrases":[],"ignore_phrases":[],"allow_texts":[],"allow_authors":[],"allow_domains":[],"publish":false}', '0.1.0', '2027-01-07 10:36:56.146582+00', NULL, '74d1984dcb50d29f', 4, 3, 0, 16, 10, 5, 0, 0, 0, 1),
	(7, 'a85cab5e989a773a4c1b68c545adef6a', '2026-03-05', '/tmp/dumps/day5.csv', '{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10,"split_size":100000,"grouping":"tight","merge":"exact","min_size":2,"encoding":null,"text_column":null,"id_column":null,"author_column":null,"post_column":null,"time_column":null,"timezone":"Asia/Shanghai","day":"2026-03-05","phrases":[],"ignore_phrases":[],"allow_texts":[],"allow_authors":[],"allow_domains":[],"publish":true}', '0.1.0', '2027-01-07 10:36:57.038813+00', '2027-01-07 10:36:57.038813+00', '74d1984dcb50d29f', 0, 0, 0, 24, 0, 20, 4, 0, 0, 0);

INSERT INTO public.timings VALUES
	(2, 1, 'split', 'vm', 0.07752418900008706, 0.0246304799999999, 0, NULL),
	(2, 2, 'prepare', 'vm', 0.2615196389997436, 0.07712473000000042, 0, NULL),
	(2, 3, 'exchange', 'vm', 0.001706964999812044, 0.0017066740000002412, 0, NULL),
	(2, 4, 'link', 'vm', 0.05014345700010381, 0.013666651000000307, 0, NULL),
	(2, 5, 'merge', 'vm', 0.35488174199963396, 0.20872132600000004, 0, NULL),
	(3, 1, 'split', 'vm', 0.08023942199997691, 0.029158139999999833, 0, NULL),
	(3, 2, 'prepare', 'vm', 0.2082463030001236, 0.09009271499999905, 0, NULL),
	(3, 3, 'exchange', 'vm', 0.0031360499997390434, 0.0017479510000004694, 0, NULL),
	(3, 4, 'link', 'vm', 0.04661555400025463, 0.01681440599999995, 0, NULL),
	(3, 5, 'merge', 'vm', 0.6101154550001411, 0.25009165700000047, 0, NULL),
	(4, 1, 'split', 'vm', 0.03295415299999149, 0.019105723000000907, 0, NULL),
	(4, 2, 'prepare', 'vm', 0.19242737299964574, 0.08262360500000021, 0, NULL),
	(4, 3, 'exchange', 'vm', 0.00578238300022349, 0.0014986550000006815, 0, NULL),
	(4, 4, 'link', 'vm', 0.04117691500005094, 0.015159714999999352, 0, NULL),
	(4, 5, 'merge', 'vm', 0.4954407790000914, 0.21169917900000002, 0, NULL),
	(5, 1, 'split', 'vm', 0.0598648640002466, 0.02730197400000023, 0, NULL),
	(5, 2, 'prepare', 'vm', 0.18673008899986598, 0.08177918600000034, 0, NULL),
	(5, 3, 'exchange', 'vm', 0.0036004700000376033, 0.0012555600000005995, 0, NULL),
	(5, 4, 'link', 'vm', 0.0563983960000769, 0.015589998999999466, 0, NULL),
	(5, 5, 'merge', 'vm', 0.5022682980002173, 0.22482374299999996, 0, NULL),
	(6, 1, 'split', 'vm', 0.04790855500004909, 0.02420948700000025, 0, NULL),
	(6, 2, 'prepare', 'vm', 0.2284705780002696, 0.10285799200000056, 0, NULL),
	(6, 3, 'exchange', 'vm', 0.0020510790000116685, 0.0014544119999992944, 0, NULL),
	(6, 4, 'link', 'vm', 0.04169973299985941, 0.014956689999999995, 0, NULL),
	(6, 5, 'merge', 'vm', 0.4598669219999465, 0.2062926419999993, 0, NULL),
	(7, 1, 'split', 'vm', 0.0498170470000332, 0.023665021999999425, 0, NULL),
	(7, 2, 'prepare', 'vm', 0.0793691920002857, 0.030340360000000288, 0, NULL),
	(7, 3, 'exchange', 'vm', 0.001311453999733203, 0.0013115050000003237, 0, NULL),
	(7, 4, 'link', 'vm', 0.08422687400025097, 0.018742339999999302, 0, NULL),
	(7, 5, 'merge', 'vm', 0.4407200730001932, 0.199193450000001, 0, NULL);

INSERT INTO public.topic_comments VALUES
	(1, 'c301', 1, 1000000001),
	(1, 'c302', 2, 1000000001),
	(1, 'c303', 3, 1000000001),
	(1, 'c304', 4, 1000000001),
	(1, 'c305', 5, 1000000001),
	(1, 'c306', 6, 1000000003),
	(1, 'c307', 7, 1000000003),
	(1, 'c308', 8, 1000000001),
	(1, 'c309', 9, 1000000001),
	(1, 'c310', 10, 1000000001),
	(1, 'c311', 11, 1000000001),
	(1, 'c312', 12, 1000000001),
	(1, 'c313', 13, 1000000001),
	(1, 'c314', 14, 1000000001),
	(1, 'c315', 15, 1000000001),
	(1, 'c316', 16, 1000000002),
	(1, 'c317', 17, 1000000002),
	(1, 'c318', 18, 1000000002),
	(1, 'c319', 19, 1000000002),
	(1, 'c320', 20, 1000000002),
	(1, 'c321', 21, 1000000002),
	(1, 'c322', 22, 1000000001),
	(1, 'c323', 23, 1000000001),
	(1, 'c324', 24, 1000000001),
	(1, 'c325', 25, 1000000001),
	(1, 'c326', 26, 1000000001),
	(1, 'c327', 27, 1000000001),
	(1, 'c328', 28, 1000000001),
	(1, 'c329', 29, 1000000001),
	(1, 'c330', 30, 1000000001),
	(1, 'c331', 31, 1000000001),
	(1, 'c332', 32, 1000000001),
	(1, 'c333', 33, 1000000001),
	(1, 'c334', 34, 1000000001);

INSERT INTO public.topic_runs VALUES
	(1, 'f026bf37fabec411d586b4ac36152483', '2026-03-03', '/tmp/dumps/day3.csv', '{"stop_words":[],"user_words":[],"split_size":100000,"encoding":null,"text_column":null,"id_column":null,"author_column":null,"post_column":null,"time_column":null,"timezone":"Asia/Shanghai","day":"2026-03-03","k":3,"seed":0,"min_words":3,"t1":0.8817948555894177,"t2":0.839804624370874,"t3":0.9966756813212279,"t4":0.9492149345916455,"weighted":true,"max_rounds":20,"tolerance":0.0003}', '2027-01-07 10:36:57.709144+00', 34, 2, true);

INSERT INTO public.topics VALUES
	(1000000001, 1, 26, 11, '各类 country every factory free prices replica shipping watches 一只', '出售各类游戏账号装备金币价格全网最低安全可靠秒发货', '["出售各类游戏账号装备金币价格全网最低安全可靠秒发货", "本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001", "今天的比赛真精彩守门员扑出了两个点球", "两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪", "快来看看我的主页每天都有惊喜等着你😀"]'),
	(1000000002, 1, 6, 4, 'alfa bravo charlie delta echo foxtrot golf hotel india juliett', 'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa', '["alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa"]'),
	(1000000003, 1, 2, 1, '好评 现 返', '好评返现', '["好评返现"]');

INSERT INTO public.verdicts VALUES
	(1, 1, 1000000001, NULL, 'spam', 'moderator1', 'on a pruned day', '2027-01-07 10:36:49.118248+00', NULL, NULL, true),
	(2, 2, 2000000001, NULL, 'spam', 'moderator1', 'spam', '2027-01-07 10:36:50.510801+00', NULL, NULL, true),
	(3, 8, 2000000007, NULL, 'ok', 'moderator1', 'ok', '2027-01-07 10:36:50.646679+00', NULL, NULL, true),
	(4, 9, 2000000008, NULL, 'spam', 'moderator1', 'short text', '2027-01-07 10:36:50.8274+00', NULL, NULL, true),
	(5, 4, 2000000003, NULL, 'spam', 'moderator1', 'withdrawn', '2027-01-07 10:36:50.904223+00', NULL, NULL, true),
	(6, 4, 2000000003, NULL, 'none', 'moderator1', 'none', '2027-01-07 10:36:50.983343+00', NULL, NULL, true),
	(7, 10, 2000000009, NULL, 'spam', 'moderator1', 'undone', '2027-01-07 10:36:51.080077+00', '2027-01-07 10:36:51.170113+00', 'moderator2', true),
	(8, 3, 2000000002, NULL, 'ok', 'moderator1', 'superseded', '2027-01-07 10:36:51.225909+00', NULL, NULL, true),
	(9, 3, 2000000002, NULL, 'spam', 'moderator1', 'supersedes', '2027-01-07 10:36:51.366887+00', NULL, NULL, true),
	(10, 6, 2000000005, NULL, 'spam', 'moderator1', 'family', '2027-01-07 10:36:51.490721+00', NULL, NULL, true),
	(11, 7, 2000000006, NULL, 'spam', 'moderator1', 'family', '2027-01-07 10:36:51.490721+00', NULL, NULL, true),
	(12, NULL, NULL, 'flooder', 'spam', 'moderator2', 'account', '2027-01-07 10:36:54.100254+00', NULL, NULL, true),
	(13, 12, NULL, NULL, 'spam', 'moderator2', 'by SQL', '2027-01-07 10:36:58.656902+00', NULL, NULL, false);

SELECT pg_catalog.setval('public.runs_run_id_seq', 8, true);

SELECT pg_catalog.setval('public.topic_runs_run_id_seq', 1, true);

SELECT pg_catalog.setval('public.verdicts_verdict_id_seq', 13, true);

ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (run_id, author);

ALTER TABLE ONLY public.campaign_counter
    ADD CONSTRAINT campaign_counter_pkey PRIMARY KEY (counter_id);

ALTER TABLE ONLY public.campaign_variants
    ADD CONSTRAINT campaign_variants_pkey PRIMARY KEY (variant, campaign_id);

ALTER TABLE ONLY public.campaigns
    ADD CONSTRAINT campaigns_pkey PRIMARY KEY (campaign_id);

ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_pkey PRIMARY KEY (cluster_id);

ALTER TABLE ONLY public.comments
    ADD CONSTRAINT comments_pkey PRIMARY KEY (run_id, record);

ALTER TABLE ONLY public.contacts
    ADD CONSTRAINT contacts_pkey PRIMARY KEY (run_id, record, kind, value);

ALTER TABLE ONLY public.current_runs
    ADD CONSTRAINT current_runs_pkey PRIMARY KEY (day);

ALTER TABLE ONLY public.current_runs
    ADD CONSTRAINT current_runs_run_id_key UNIQUE (run_id);

ALTER TABLE ONLY public.current_topic_runs
    ADD CONSTRAINT current_topic_runs_pkey PRIMARY KEY (day);

ALTER TABLE ONLY public.current_topic_runs
    ADD CONSTRAINT current_topic_runs_run_id_key UNIQUE (run_id);

ALTER TABLE ONLY public.judged_authors
    ADD CONSTRAINT judged_authors_pkey PRIMARY KEY (verdict_id, author);

ALTER TABLE ONLY public.judged_clusters
    ADD CONSTRAINT judged_clusters_pkey PRIMARY KEY (digest, verdict_id);

ALTER TABLE ONLY public.judged_contacts
    ADD CONSTRAINT judged_contacts_pkey PRIMARY KEY (verdict_id, kind, value);

ALTER TABLE ONLY public.judged_texts
    ADD CONSTRAINT judged_texts_pkey PRIMARY KEY (verdict_id);

ALTER TABLE ONLY public.microclust_version
    ADD CONSTRAINT microclust_version_pkc PRIMARY KEY (version_num);

ALTER TABLE ONLY public.rejects
    ADD CONSTRAINT rejects_pkey PRIMARY KEY (run_id, number);

ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (run_id);

ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_run_key_key UNIQUE (run_key);

ALTER TABLE ONLY public.timings
    ADD CONSTRAINT timings_pkey PRIMARY KEY (run_id, step);

ALTER TABLE ONLY public.topic_comments
    ADD CONSTRAINT topic_comments_pkey PRIMARY KEY (run_id, comment_id, record);

ALTER TABLE ONLY public.topic_runs
    ADD CONSTRAINT topic_runs_pkey PRIMARY KEY (run_id);

ALTER TABLE ONLY public.topic_runs
    ADD CONSTRAINT topic_runs_run_key_key UNIQUE (run_key);

ALTER TABLE ONLY public.topics
    ADD CONSTRAINT topics_pkey PRIMARY KEY (topic_id);

ALTER TABLE ONLY public.verdicts
    ADD CONSTRAINT verdicts_pkey PRIMARY KEY (verdict_id);

CREATE INDEX ix_clusters_campaign ON public.clusters USING btree (campaign_id);

CREATE INDEX ix_clusters_family ON public.clusters USING btree (family_id);

CREATE INDEX ix_clusters_run ON public.clusters USING btree (run_id);

CREATE INDEX ix_clusters_score ON public.clusters USING btree (run_id, score, size);

CREATE INDEX ix_comments_author ON public.comments USING btree (run_id, author);

CREATE INDEX ix_comments_cluster ON public.comments USING btree (cluster_id);

CREATE INDEX ix_comments_run ON public.comments USING btree (run_id);

CREATE INDEX ix_contacts_cluster ON public.contacts USING btree (cluster_id);

CREATE INDEX ix_contacts_value ON public.contacts USING btree (run_id, value);

CREATE INDEX ix_topics_run ON public.topics USING btree (run_id);

CREATE INDEX ix_verdicts_author ON public.verdicts USING btree (author);

CREATE INDEX ix_verdicts_campaign ON public.verdicts USING btree (campaign_id);

CREATE INDEX ix_verdicts_sealed ON public.verdicts USING btree (sealed);

ALTER TABLE ONLY public.current_runs
    ADD CONSTRAINT current_runs_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(run_id);

ALTER TABLE ONLY public.current_topic_runs
    ADD CONSTRAINT current_topic_runs_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.topic_runs(run_id);

ALTER TABLE ONLY public.judged_texts
    ADD CONSTRAINT judged_texts_verdict_id_fkey FOREIGN KEY (verdict_id) REFERENCES public.verdicts(verdict_id);

ALTER TABLE ONLY public.verdicts
    ADD CONSTRAINT verdicts_campaign_id_fkey FOREIGN KEY (campaign_id) REFERENCES public.campaigns(campaign_id);
