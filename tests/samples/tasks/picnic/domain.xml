<negotiation_template>
  <utility_space>
    <objective index="0" name="picnic">
      <issue index="1" name="place" type="discrete">
        <item index="1" value="lake"/>
        <item index="2" value="café"/>
      </issue>
      <issue index="2" name="guests" type="integer" lowerbound="2" upperbound="6"/>
      <issue index="3" name="hours" type="real">
        <range lowerbound="1" upperbound="3"/>
      </issue>
    </objective>
  </utility_space>
</negotiation_template>
