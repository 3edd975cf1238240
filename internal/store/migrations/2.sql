-- What an approval changed, and what was changed on an offline issue, become lists of card.Change.

UPDATE approvals SET data = json_set(
    json_remove(data, '$.effect.added_labels', '$.effect.removed_labels', '$.effect.assigned', '$.effect.closed'),
    '$.effect.changes', json((SELECT json_group_array(json(change)) FROM (
        SELECT json_object('attribute', 'label', 'to', value) AS change FROM json_each(data, '$.effect.added_labels')
        UNION ALL
        SELECT json_object('attribute', 'label', 'from', value) FROM json_each(data, '$.effect.removed_labels')
        UNION ALL
        SELECT json_object('attribute', 'assignee', 'to', value) FROM json_each(data, '$.effect.assigned')
        UNION ALL
        SELECT json_object('attribute', 'closing',
            'to', coalesce(data ->> '$.draft.proposal.close.reason', 'completed'),
            'duplicate_of', data ->> '$.draft.proposal.close.duplicate_of')
        WHERE data ->> '$.effect.closed'))));

UPDATE notes SET data = json_set(
    json_remove(data, '$.local.labels', '$.local.assignees', '$.local.close'),
    '$.local.changes', json((SELECT json_group_array(json(change)) FROM (
        SELECT json_object('attribute', 'label', iif(value, 'to', 'from'), key) AS change FROM json_each(data, '$.local.labels')
        UNION ALL
        SELECT json_object('attribute', 'assignee', iif(value, 'to', 'from'), key) FROM json_each(data, '$.local.assignees')
        UNION ALL
        SELECT json_object('attribute', 'closing', 'to', data ->> '$.local.close.reason')
        WHERE data -> '$.local.close' IS NOT NULL))))
WHERE data -> '$.local' IS NOT NULL;

-- A comment has a purpose. A route's only ever pointed somewhere else.

UPDATE drafts SET data = json_set(data, '$.card.draft.purpose', replace(data ->> '$.card.decision', 'route', 'answer'))
WHERE data ->> '$.card.draft.body' != '';

-- State belongs to a repository, not to its name. A row's source is a name until
-- docket learns which repository has that name, and from then on that one's key.

CREATE TABLE names (
    name TEXT PRIMARY KEY,
    key  TEXT NOT NULL
);

-- Why a sweep proposed a draft, if one did. It is in the index, so that a list need not read the drafts.

ALTER TABLE drafts ADD COLUMN finding TEXT;
DROP INDEX drafts_listed;
CREATE INDEX drafts_listed ON drafts (source, number, edited, finding) WHERE edited OR single;
